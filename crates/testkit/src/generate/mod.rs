//! Random programs in both dialects.
//!
//! A program is built from shapes that work, such as loops, branches and calls, so that it runs for
//! a while. Stray jumps, abstentions and unmasked values then tangle it, each program to its own
//! degree. Most programs are built around a shape that some pass looks for, or a near miss of it.

mod arithmetic;
mod branches;
mod budgets;
mod control;
mod dispatch;
mod expression;
mod extensions;
mod huge;
mod idioms;
mod routines;
mod statement;
mod storage;
mod sweeps;
mod word;

use extensions::Extensions;
pub use extensions::extended;
use fastrand::Rng;
use schrodie_runtime::Settings;
use schrodie_syntax::Dialect;

pub struct Case {
    pub source: String,
    pub dialect: Dialect,
    pub threads: bool,
    /// From 2 to 7.
    pub base: u8,
    pub input: String,
    pub next_limit: u32,
    pub settings: Settings,
    /// A program that the interpreter has not finished in this many steps is taken to be endless.
    pub step_limit: usize,
}

impl Case {
    /// A name for the source, which tells the checker its base.
    pub fn file_name(&self) -> String {
        if self.base == 2 { "random".into() } else { format!("random.{}i", self.base) }
    }
}

/// Stands for a label until all of them are known.
const ANY_LABEL: &str = "(any)";
/// The same for a label that nothing else comes from.
const UNCLAIMED_LABEL: &str = "(unclaimed)";
/// The label of `RESUME .9`, which all branches share. Subroutines follow it.
const TEST: u32 = 1;

struct Generator {
    random: Rng,
    is_schrodie: bool,
    has_boxes: bool,
    extensions: Extensions,
    /// The chance of doing something reckless, wherever there is the choice.
    wildness: f64,
    lines: Vec<String>,
    last_label: u32,
    unclaimed: Vec<u32>,
    subroutines: u32,
    /// The subroutine being written. It calls only later ones, except to recurse.
    current: u32,
    /// How many variables have been handed out for one use each.
    variables: u32,
    /// The working variables of the arithmetic being written.
    temporaries: Vec<String>,
    places_before_mistake: Option<u32>,
    /// Statements that go before all others.
    prologue: Vec<String>,
    /// The subroutines that shapes have written.
    appendix: Vec<String>,
    next_limit: u32,
    memory_limit: u64,
    step_limit: usize,
}

/// One program in this many is huge. It costs as much as a hundred others.
const HUGE_RARITY: u32 = 500;

pub fn generate(seed: u64) -> Case {
    let mut random = Rng::with_seed(seed);
    let is_huge = random.u32(..HUGE_RARITY) == 0;
    let has_shapes = random.u32(..5) < 3;
    let is_large = !has_shapes && random.u32(..40) == 0;
    let subroutines = if is_large { 9 } else { random.u32(..if has_shapes { 2 } else { 4 }) };
    let mut generator = Generator::new(&mut random, subroutines);
    generator.set_up();
    if is_huge && random.bool() {
        generator.huge_program();
    } else if is_huge {
        generator.past_one_budget();
        generator.ending(2);
    } else if has_shapes && random.u32(..3) == 0 {
        generator.sweeps();
        generator.ending(2);
    } else if has_shapes {
        generator.shapes();
        generator.ending(2);
    } else {
        let length = if is_large { 10 } else { 4 };
        generator.times(8, |this| this.sequence(length + 2, 3));
        generator.ending(length);
    }
    let number = |_| format!("{}\n", random.u16(..) >> random.u32(..16));
    Case {
        dialect: if generator.is_schrodie { Dialect::Schrodie } else { Dialect::Classic },
        threads: false,
        base: 2,
        input: (0..200).map(number).collect(),
        next_limit: generator.next_limit,
        step_limit: generator.step_limit,
        settings: Settings { memory_limit: generator.memory_limit, ..Settings::with_seed(seed) },
        source: generator.finish(),
    }
}

impl Generator {
    fn new(random: &mut Rng, subroutines: u32) -> Self {
        let is_schrodie = random.bool();
        Self {
            is_schrodie,
            has_boxes: is_schrodie && random.u32(..5) == 0,
            extensions: Extensions::NONE,
            wildness: [0.0, 0.005, 0.02, 0.05, 0.15][random.usize(..5)],
            lines: Vec::new(),
            last_label: TEST + subroutines,
            unclaimed: Vec::new(),
            subroutines,
            current: 0,
            variables: 0,
            temporaries: Vec::new(),
            places_before_mistake: None,
            prologue: Vec::new(),
            appendix: Vec::new(),
            next_limit: if random.u32(..6) == 0 { random.u32(2..12) } else { 80 },
            memory_limit: if random.u32(..8) == 0 { random.u64(300..900) } else { 1 << 20 },
            step_limit: 100_000,
            random: random.fork(),
        }
    }

    fn is_wild(&mut self) -> bool {
        self.random.f64() < self.wildness
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn new_label(&mut self) -> u32 {
        self.last_label += 1;
        // A label of the program's own would hide the library's.
        if self.last_label == 1000 {
            self.last_label = 2100;
        }
        self.last_label
    }

    /// Writes a statement that a shape depends on.
    fn put(&mut self, body: impl Into<String>) {
        self.lines.push(format!("DO {}", body.into()));
    }

    fn put_at(&mut self, label: u32, body: impl Into<String>) {
        self.lines.push(format!("({label}) DO {}", body.into()));
    }

    /// Writes a statement that may get a label, a negation, a chance, a thorn or a marker.
    fn put_dressed(&mut self, body: String) {
        let mut line = String::new();
        if self.one_in(4) {
            let label = self.new_label();
            self.unclaimed.push(label);
            line += &format!("({label}) ");
        }
        line += if self.one_in(20) { "DO NOT " } else { "DO " };
        if self.one_in(25) {
            line += &format!("%{} ", self.random.u8(1..100));
        }
        if self.has_boxes && self.one_in(10) && !body.starts_with('⟨') {
            line += &format!("⟨{}|ψ⟩ ", self.random.u8(1..4));
        }
        line += &body;
        if self.one_in(20) {
            line += self.pick(&[" ONCE", " AGAIN"]);
        }
        self.lines.push(line);
    }

    /// A loop around one or two of the shapes that passes look for, with a little else.
    fn shapes(&mut self) {
        self.times(8, |this| {
            for _ in 0..this.pick(&[1, 1, 1, 2]) {
                if this.one_in(3) {
                    this.sequence(2, 1);
                }
                match this.random.u32(..40) {
                    0..=13 => this.arithmetic(),
                    14..=17 => this.diamond(),
                    18 | 19 => this.guarded(),
                    20..=22 => this.array_loops(),
                    23..=25 => this.dispatch(),
                    26 | 27 => this.constant_stores(),
                    28 => this.text(),
                    29..=31 => this.recursion(),
                    32 | 33 => this.byte_functions(),
                    34 | 35 => this.rotation(),
                    36 | 37 => this.abstention_as_if(),
                    38 => this.growing_stash(),
                    _ => this.crowded_loop(),
                }
            }
        });
    }

    /// The end of the main program, and subroutines of up to `length` parts.
    fn ending(&mut self, length: usize) {
        self.put("READ OUT .1 + .2 + .3 + .4 + .5 + :1 + :2 + :3");
        if !self.is_wild() {
            self.put("GIVE UP");
        }
        self.put_at(TEST, "RESUME .9");
        for subroutine in 1..=self.subroutines {
            self.current = subroutine;
            self.put_at(TEST + subroutine, "NOTE");
            self.sequence(length, 2);
            let count = if self.is_wild() { self.small_count() } else { "#1".into() };
            self.put(format!("RESUME {count}"));
        }
        self.lines.append(&mut self.appendix);
        if self.one_in(20) {
            self.put_dressed("TRY AGAIN".into());
        }
    }

    fn set_up(&mut self) {
        for body in
            [",1 <- #3", ",2 <- #3 BY #4", ";1 <- #5", "WRITE IN .1 + .2 + .4 + :1", ":2 <- .1$.2"]
        {
            self.put(body);
        }
        if self.is_schrodie {
            for body in [";;1 <- #3", "::1 <- :2$:1", "::2 <- ::|1"] {
                self.put(body);
            }
        }
        if self.has_boxes {
            for body in ["[]1 <- #1", "[]2 <- .1", "[]3 <- ::1", "ENTANGLE []1 + []2"] {
                self.put(body);
            }
        }
    }

    fn sequence(&mut self, length: usize, depth: u32) {
        for _ in 0..self.random.usize(1..=length) {
            let inner = depth.saturating_sub(1);
            match self.random.u32(..if depth == 0 { 1 } else { 20 }) {
                _ if self.is_wild() => self.tangle(),
                1 | 2 => self.branch(inner),
                3 => self.times(3, |this| this.sequence(3, inner)),
                4..=7 if self.current < self.subroutines => {
                    let callee = TEST + self.random.u32(self.current + 1..=self.subroutines);
                    self.put_dressed(format!("({callee}) NEXT"));
                }
                8 | 9 => self.stashed(inner),
                10 if self.current > 0 => self.recurse(),
                11 => self.many_ways(inner),
                _ => self.simple_statement(),
            }
        }
    }

    fn branch(&mut self, depth: u32) {
        let (test, otherwise, end) = (self.one_or_two(), self.new_label(), self.new_label());
        self.put(format!(".9 <- {test}"));
        self.put(format!("({otherwise}) NEXT"));
        self.sequence(2, depth);
        self.put(format!("({end}) NEXT"));
        self.put_at(otherwise, format!("({TEST}) NEXT"));
        self.sequence(2, depth);
        self.put_at(end, "FORGET #1");
    }

    /// A ladder of three NEXTs, and a RESUME of 1, 2 or 3.
    fn many_ways(&mut self, depth: u32) {
        let (end, operand) = (self.new_label(), self.scalar());
        let mut rung = None;
        for open in 0..3 {
            let next = self.new_label();
            self.lines.push(format!(
                "{}DO ({next}) NEXT",
                rung.map(|label| format!("({label}) ")).unwrap_or_default()
            ));
            self.put(format!("FORGET #{open}"));
            self.sequence(1, depth);
            self.put(format!("({end}) NEXT"));
            rung = Some(next);
        }
        let pair = format!("'{operand}~#3'");
        let count = format!("'V{pair}$\"?'{pair}~{pair}'$#1\"~#1'~#5");
        self.put_at(rung.unwrap_or(end), format!("RESUME {count}"));
        self.put_at(end, "FORGET #1");
    }

    /// Calls the current subroutine again, unless .99 says that three such calls are open.
    fn recurse(&mut self) {
        let (otherwise, end) = (self.new_label(), self.new_label());
        self.put("STASH .99");
        self.put(".99 <- '.99$#1'~'#32767$#1'");
        self.put(".9 <- \"?'.99~#8'$#2\"~#3");
        self.put(format!("({otherwise}) NEXT"));
        self.put(format!("({}) NEXT", TEST + self.current));
        self.put(format!("({end}) NEXT"));
        self.put_at(otherwise, format!("({TEST}) NEXT"));
        self.put_at(end, "FORGET #1");
        self.put("RETRIEVE .99");
    }

    fn stashed(&mut self, depth: u32) {
        let variables = self.variable_list();
        let times = if self.one_in(6) { 5 } else { 1 };
        (0..times).for_each(|_| self.put(format!("STASH {variables}")));
        self.sequence(3, depth);
        let kept = usize::from(self.one_in(6));
        (kept..times).for_each(|_| self.put(format!("RETRIEVE {variables}")));
    }

    fn finish(mut self) -> String {
        let mut source = String::new();
        for mut line in self.prologue.drain(..).chain(self.lines.drain(..)) {
            while line.contains(ANY_LABEL) {
                line = line.replacen(
                    ANY_LABEL,
                    &format!("({})", self.random.u32(1..=self.last_label)),
                    1,
                );
            }
            if line.contains(UNCLAIMED_LABEL) {
                let label = (!self.unclaimed.is_empty())
                    .then(|| self.unclaimed.swap_remove(self.random.usize(..self.unclaimed.len())));
                line = line.replace(
                    UNCLAIMED_LABEL,
                    &label.map_or("#0".into(), |label| format!("({label})")),
                );
            }
            source += &line;
            source.push('\n');
        }
        source
    }
}
