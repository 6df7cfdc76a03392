//! Orders groups along the first principal component of their class shares, after Coppersmith,
//! Hong and Hosking (1999).

use super::class_groups::{ClassEntry, ClassGroups};

/// The order settles long before the axis does.
const ROUNDS: usize = 12;

/// Appends each group's coordinate on the axis.
pub(super) fn project_on_main_axis(groups: &ClassGroups, keys: &mut Vec<f64>) {
    let (classes, groups) = (groups.class_count(), || groups.iter());
    let weights = Vec::from_iter(groups().map(|group| group.iter().map(|c| c.1).sum::<f64>()));
    let total: f64 = weights.iter().sum();
    let mut centre = vec![0.0; classes];
    groups().for_each(|group| add_multiple(&mut centre, 1.0 / total, group));

    // Power iteration, from the class on which the groups disagree most.
    // Up to a factor, that is the variance of its proportion. A group without the class adds
    // `weight * mean²`, so the sum starts as if no group had any.
    let mut axis = Vec::from_iter(centre.iter().map(|mean| total * mean * mean));
    for (group, weight) in groups().zip(&weights) {
        for &(class, part) in group {
            axis[class] += part * (part / weight - 2.0 * centre[class]);
        }
    }
    let max_variance = axis.iter().copied().fold(0.0, f64::max);
    let widest = axis.iter().position(|&variance| variance >= max_variance * (1.0 - 1e-10));
    axis.iter_mut().enumerate().for_each(|(class, x)| *x = f64::from(Some(class) == widest));
    let mut next = vec![0.0; classes];
    for _ in 0..ROUNDS {
        let middle = dot(&centre, &axis);
        next.fill(0.0);
        for (group, weight) in groups().zip(&weights) {
            add_multiple(&mut next, dot_sparse(group, &axis) / weight - middle, group);
        }
        let length = dot(&next, &next).sqrt();
        if length > 0.0 {
            axis.iter_mut().zip(&next).for_each(|(x, next)| *x = next / length);
        }
    }
    keys.extend(groups().zip(&weights).map(|(group, weight)| dot_sparse(group, &axis) / weight));
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn dot_sparse(group: &[ClassEntry], axis: &[f64]) -> f64 {
    group.iter().fold(0.0, |sum, &(class, weight)| sum + weight * axis[class])
}

fn add_multiple(sums: &mut [f64], factor: f64, group: &[ClassEntry]) {
    group.iter().for_each(|&(class, weight)| sums[class] += factor * weight);
}
