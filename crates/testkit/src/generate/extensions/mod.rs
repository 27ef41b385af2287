//! Small random programs that use C-INTERCAL's extensions, alone and together.
//!
//! The ordinary shapes assume base 2, so there are loops, branches and expressions here that work
//! in every base. A program in base 2 gets both kinds.

mod backtracking;
mod create;
mod flow;
mod library;
mod operands;
mod overloading;
mod statements;
mod threads;

use super::{Case, Generator, TEST};
use fastrand::Rng;
use schrodie_runtime::Settings;
use schrodie_syntax::Dialect;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Feature {
    Forks,
    While,
    Backtracking,
    Overloading,
    Create,
    Base,
    Floats,
}

/// Floating point is the rarest, since its library takes the longest to compile.
const FEATURE_WEIGHTS: [(Feature, usize); 7] = [
    (Feature::Forks, 4),
    (Feature::While, 3),
    (Feature::Backtracking, 4),
    (Feature::Overloading, 4),
    (Feature::Create, 3),
    (Feature::Base, 3),
    (Feature::Floats, 1),
];

pub(super) struct Extensions {
    features: Vec<Feature>,
    base: u8,
    /// The last constant that was printed to show where control is.
    marks: u32,
    /// The shapes that some `CREATE` gives a meaning.
    templates: Vec<create::Template>,
}

impl Extensions {
    pub(super) const NONE: Self =
        Self { features: Vec::new(), base: 2, marks: 0, templates: Vec::new() };

    fn choose(random: &mut Rng) -> Self {
        let mut lots = Vec::new();
        for (feature, weight) in FEATURE_WEIGHTS {
            lots.extend([feature].repeat(weight));
        }
        let count = [1, 1, 2, 2, 3, 5][random.usize(..6)];
        let mut features: Vec<_> = (0..count).map(|_| lots[random.usize(..lots.len())]).collect();
        let mut base = 2;
        if features.contains(&Feature::Base) {
            base = random.u8(3..=7);
            features.retain(|&feature| feature != Feature::Floats);
        }
        Self { features, base, ..Self::NONE }
    }

    /// The largest narrow value.
    fn narrow_max(&self) -> u32 {
        let digits = [16, 10, 8, 6, 6, 5][usize::from(self.base) - 2];
        u32::from(self.base).pow(digits) - 1
    }
}

pub fn extended(seed: u64) -> Case {
    let mut random = Rng::with_seed(seed);
    let mut generator = Generator {
        is_schrodie: false,
        has_boxes: false,
        extensions: Extensions::choose(&mut random),
        wildness: [0.0, 0.0, 0.01, 0.03, 0.1][random.usize(..5)],
        memory_limit: if random.u32(..8) == 0 { random.u64(300..6000) } else { 1 << 17 },
        ..Generator::new(&mut random, 0)
    };
    generator.extended_program();
    let max = generator.extensions.narrow_max();
    let number = |_| format!("{}\n", random.u32(..=max) >> random.u32(..12));
    Case {
        dialect: Dialect::Classic,
        input: (0..200).map(number).collect(),
        // The option must do no harm to a program that makes no threads.
        threads: generator.needs_threads() || random.u32(..10) == 0,
        base: generator.extensions.base,
        step_limit: generator.step_limit,
        next_limit: generator.next_limit,
        settings: Settings { memory_limit: generator.memory_limit, ..Settings::with_seed(seed) },
        source: generator.finish(),
    }
}

impl Generator {
    fn uses(&self, feature: Feature) -> bool {
        self.extensions.features.contains(&feature)
    }

    fn needs_threads(&self) -> bool {
        [Feature::Forks, Feature::While, Feature::Backtracking].iter().any(|&one| self.uses(one))
    }

    fn is_binary(&self) -> bool {
        self.extensions.base == 2
    }

    fn extended_program(&mut self) {
        self.set_up_in_base();
        for feature in self.extensions.features.clone() {
            if self.one_in(4) {
                self.counted_loop(|this| this.shape_of(feature, 1));
            } else {
                self.shape_of(feature, 2);
            }
            self.maybe_parts(1);
        }
        self.put("READ OUT .1 + .2 + .3 + .4 + .5 + :1 + :2 + :3");
        let last = self.one_in(12).then(|| self.new_label());
        match last {
            Some(label) => self.call(label),
            None if self.is_wild() => {}
            None => self.put("GIVE UP"),
        }
        self.put_at(TEST, "RESUME .9");
        self.lines.append(&mut self.appendix);
        if let Some(label) = last {
            self.put_at(label, "FORGET #1");
            self.put("TRY AGAIN ONCE");
        }
    }

    fn shape_of(&mut self, feature: Feature, depth: u32) {
        let inner = depth.saturating_sub(1);
        match feature {
            Feature::Forks => self.threads(inner),
            Feature::While => self.while_statement(inner),
            Feature::Backtracking => self.backtracking(inner),
            Feature::Overloading => self.overloading(inner),
            Feature::Create => self.creation(inner),
            Feature::Base => self.digit_arithmetic(),
            Feature::Floats => self.float_call(),
        }
    }

    /// One or two statements, or shapes that nest up to `depth` deep.
    fn parts(&mut self, depth: u32) {
        for _ in 0..self.random.u32(1..=2) {
            let inner = depth.saturating_sub(1);
            match self.random.u32(..if depth == 0 { 4 } else { 16 }) {
                _ if self.is_wild() => self.stray_statement(),
                0 | 1 => self.put_mark(),
                4..=7 => {
                    let feature = self.pick(&self.extensions.features.clone());
                    self.shape_of(feature, depth);
                }
                8 => self.counted_loop(|this| this.parts(inner)),
                9 => self.two_ways(inner),
                10 => {
                    let callee = self.subroutine(|this, _| this.parts(inner));
                    self.put_adorned(format!("({callee}) NEXT"));
                }
                11 => self.saving_variables(inner),
                12 => self.library_call(),
                13 if self.is_binary() => self.ordinary_shape(),
                _ => {
                    let body = self.quiet_body();
                    self.put_adorned(body);
                }
            }
        }
    }

    fn maybe_parts(&mut self, depth: u32) {
        if self.random.bool() {
            self.parts(depth);
        }
    }

    /// Something that the optimizer looks for, and must now find, or not, among the extensions.
    fn ordinary_shape(&mut self) {
        match self.random.u32(..12) {
            0 => self.arithmetic(),
            1 | 2 => self.diamond(),
            3 => self.array_loops(),
            4 => self.dispatch(),
            5 => self.recursion(),
            6 | 7 => self.times(3, |this| this.parts(0)),
            _ => self.sequence(2, 1),
        }
    }
}
