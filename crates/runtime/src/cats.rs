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

/// The order of a group's boxes decides which cat a seed picks. They are a linked list, so that
/// refilling a box and joining two groups keep that order and do not copy it.
#[derive(Clone, Default)]
struct Group {
    first: Option<u32>,
    last: Option<u32>,
    boxes: usize,
    /// Counts the cats whose boxes have been refilled too: they still take part in the draw.
    cats: u64,
}

#[derive(Clone, Copy, Default)]
struct CatBox {
    /// The value and fate of its cat.
    cat: Option<(u64, Fate)>,
    /// Its neighbours in its group.
    previous: Option<u32>,
    next: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct Cats {
    /// By variable index.
    boxes: Vec<CatBox>,
    groups: Vec<Group>,
    unused_groups: Vec<usize>,
}

impl Cats {
    pub fn new(variable_count: usize) -> Self {
        let boxes = alloc::vec![CatBox::default(); variable_count];
        Self { boxes, groups: Vec::new(), unused_groups: Vec::new() }
    }

    pub fn peek(&self, cat_box: usize) -> Option<(u64, Fate)> {
        self.boxes[cat_box].cat
    }

    pub fn fill(&mut self, cat_box: usize, value: u64) {
        let CatBox { cat, previous, next } = self.boxes[cat_box];
        if let Some((_, Fate::Unobserved { group })) = cat {
            self.link(group, previous, next);
            self.groups[group].boxes -= 1;
            if self.groups[group].boxes == 0 {
                self.dissolve(group);
            }
        }
        let group = self.unused_groups.pop().unwrap_or_else(|| {
            self.groups.push(Group::default());
            self.groups.len() - 1
        });
        let only = Some(cat_box as u32);
        self.groups[group] = Group { first: only, last: only, boxes: 1, cats: 1 };
        let cat = Some((value, Fate::Unobserved { group }));
        self.boxes[cat_box] = CatBox { cat, previous: None, next: None };
    }

    /// Makes one group, with the boxes of `front` before those of `back`.
    pub fn merge(&mut self, front: usize, back: usize) {
        if front == back {
            return;
        }
        // Only the smaller group's cats change their number, so no cat does that often.
        let is_front_smaller = self.groups[front].boxes < self.groups[back].boxes;
        let (kept, absorbed) = if is_front_smaller { (back, front) } else { (front, back) };
        let [front, back] = [front, back].map(|group| self.groups[group].clone());
        let absorbed = self.dissolve(absorbed);
        self.set_fates(&absorbed, |_| Fate::Unobserved { group: kept });
        self.groups[kept] = Group {
            first: front.first,
            last: back.last,
            boxes: front.boxes + back.boxes,
            cats: front.cats + back.cats,
        };
        self.link(kept, front.last, back.first);
    }

    pub fn collapse(&mut self, group: usize, random: &mut Random) {
        let group = self.dissolve(group);
        // A lone cat draws against an imaginary second one.
        let survivor = random.below(group.cats.max(2));
        self.set_fates(&group, |place| if place == survivor { Fate::Remains } else { Fate::Void });
    }

    /// Makes two boxes neighbours in a group. `None` stands for its start or its end.
    fn link(&mut self, group: usize, earlier: Option<u32>, later: Option<u32>) {
        match earlier {
            Some(earlier) => self.boxes[earlier as usize].next = later,
            None => self.groups[group].first = later,
        }
        match later {
            Some(later) => self.boxes[later as usize].previous = earlier,
            None => self.groups[group].last = earlier,
        }
    }

    fn dissolve(&mut self, group: usize) -> Group {
        self.unused_groups.push(group);
        mem::take(&mut self.groups[group])
    }

    fn set_fates(&mut self, group: &Group, fate_at: impl Fn(u64) -> Fate) {
        let mut next = group.first;
        let mut place = 0;
        while let Some(index) = next {
            let cat_box = &mut self.boxes[index as usize];
            cat_box.cat = cat_box.cat.map(|(value, _)| (value, fate_at(place)));
            next = cat_box.next;
            place += 1;
        }
    }
}
