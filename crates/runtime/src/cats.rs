//! Cat boxes: filling, entangling and observing.

use crate::random::Random;
use alloc::vec::Vec;
use core::mem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Cats with the same group are entangled.
    Unobserved {
        group: usize,
    },
    Remains,
    Void,
}

#[derive(Clone, Default)]
struct Group {
    boxes: Vec<usize>,
    /// Counts the cats whose boxes have been refilled too: they still take part in the draw.
    cats: u64,
}

#[derive(Clone)]
pub(crate) struct Cats {
    /// The value and fate of the cat in each box, by variable index.
    boxes: Vec<Option<(u64, Fate)>>,
    groups: Vec<Group>,
    unused_groups: Vec<usize>,
}

impl Cats {
    pub fn new(variable_count: usize) -> Self {
        let boxes = alloc::vec![None; variable_count];
        Self { boxes, groups: Vec::new(), unused_groups: Vec::new() }
    }

    pub fn peek(&self, cat_box: usize) -> Option<(u64, Fate)> {
        self.boxes[cat_box]
    }

    pub fn fill(&mut self, cat_box: usize, value: u64) {
        if let Some((_, Fate::Unobserved { group })) = self.boxes[cat_box] {
            self.groups[group].boxes.retain(|&other| other != cat_box);
            if self.groups[group].boxes.is_empty() {
                self.dissolve(group);
            }
        }
        let group = self.unused_groups.pop().unwrap_or_else(|| {
            self.groups.push(Group::default());
            self.groups.len() - 1
        });
        self.groups[group] = Group { boxes: alloc::vec![cat_box], cats: 1 };
        self.boxes[cat_box] = Some((value, Fate::Unobserved { group }));
    }

    pub fn merge(&mut self, kept: usize, absorbed: usize) {
        if kept == absorbed {
            return;
        }
        let Group { boxes, cats } = self.dissolve(absorbed);
        for &cat_box in &boxes {
            self.seal(cat_box, Fate::Unobserved { group: kept });
        }
        self.groups[kept].boxes.extend(boxes);
        self.groups[kept].cats += cats;
    }

    pub fn collapse(&mut self, group: usize, random: &mut Random) {
        let Group { boxes, cats } = self.dissolve(group);
        // A lone cat draws against an imaginary second one.
        let survivor = random.below(cats.max(2)) as usize;
        for (place, cat_box) in boxes.into_iter().enumerate() {
            self.seal(cat_box, if place == survivor { Fate::Remains } else { Fate::Void });
        }
    }

    fn dissolve(&mut self, group: usize) -> Group {
        self.unused_groups.push(group);
        mem::take(&mut self.groups[group])
    }

    fn seal(&mut self, cat_box: usize, fate: Fate) {
        if let Some(cat) = &mut self.boxes[cat_box] {
            cat.1 = fate;
        }
    }
}
