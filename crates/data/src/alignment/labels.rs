//! Matches the class labels of new rows to the classes of a fit.

use super::{AlignmentError, CategoryMatcher};
use crate::{Levels, Target, TargetValues, Task};

impl Task {
    /// The code of the class that each of `labels` spells, by the rules of [`CategoryMatcher`].
    pub fn find_classes(&self, labels: &[String]) -> Vec<Option<u32>> {
        let classes = self.classes().unwrap_or_default();
        let mut order = Vec::from_iter(0..classes.len() as u32);
        order.sort_unstable_by_key(|&code| &classes[code as usize]);
        // A list that repeats a class belongs to no dataset or schema.
        let matcher = Levels::new(classes.to_vec()).ok().map(CategoryMatcher::new);
        let find = |label: &String| Some(order[matcher.as_ref()?.find_text(label)? as usize]);
        labels.iter().map(find).collect()
    }
}

impl Target {
    /// The same target, with its classes numbered as in `task` and those that `task` lacks after
    /// them. Labels are matched by [`Task::find_classes`]. `None` if one has classes and the other
    /// numbers.
    pub fn aligned(&self, task: &Task) -> Option<Self> {
        let (labels, codes, known) = match (self.task().classes(), self.values(), task.classes()) {
            _ if self.task() == task => return Some(self.clone()),
            (Some(labels), TargetValues::Classes(codes), Some(known)) => (labels, codes, known),
            _ => return None,
        };
        let mut classes = known.to_vec();
        let matches = task.find_classes(labels).into_iter().zip(labels);
        let new_codes = Vec::from_iter(matches.map(|(code, label)| {
            code.unwrap_or_else(|| {
                classes.push(label.clone());
                classes.len() as u32 - 1
            })
        }));
        let codes = codes.iter().map(|&code| *new_codes.get(code as usize).unwrap_or(&u32::MAX));
        Some(Self::from_codes(self.name(), classes, codes).with_label_type(self.label_type()))
    }

    /// Like [`Self::aligned`], but fails if a row has a class that `task` lacks.
    pub(super) fn align_strictly(&self, task: &Task) -> Result<Self, AlignmentError> {
        let aligned =
            self.aligned(task).ok_or_else(|| AlignmentError::OtherTask(self.name().into()))?;
        let (TargetValues::Classes(codes), Some(classes)) =
            (aligned.values(), aligned.task().classes())
        else {
            return Ok(aligned);
        };
        let (known, unseen) = classes.split_at(task.outputs());
        match codes.iter().find_map(|&code| unseen.get((code as usize).checked_sub(known.len())?)) {
            Some(class) => Err(AlignmentError::UnseenClass(class.clone())),
            None => Ok(Self::from_codes(self.name(), known.to_vec(), codes.iter().copied())
                .with_label_type(self.label_type())),
        }
    }
}
