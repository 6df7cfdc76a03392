//! Conditions as text. Thresholds and values are exact, so the text routes rows as the model does.

use std::borrow::Cow;

use bosket_data::{Feature, Schema};
use bosket_model::{Rule, Split, Test};

use crate::condition::{Condition, ValueSet, build_root_conditions};
use crate::terminal::is_active;
use crate::{calendar, number};

/// Puts the branches of a model's rules into words. Feature names come out as they are, and each
/// renderer escapes them for its own medium.
#[derive(Clone, Copy, Debug)]
pub struct Wording<'a> {
    schema: &'a Schema,
    max_levels: usize,
}

impl<'a> Wording<'a> {
    /// Names every category of a branch.
    pub fn new(schema: &'a Schema) -> Self {
        Self { schema, max_levels: usize::MAX }
    }

    /// Names at most this many categories of a branch, and counts the rest.
    #[must_use]
    pub fn max_levels(self, max_levels: usize) -> Self {
        Self { max_levels: max_levels.max(1), ..self }
    }

    /// The condition of each branch, such as `age <= 6.5 or missing` and `age > 6.5`. A value that
    /// meets none is blended. Empty if the rule's feature is not in the schema, or if the rule has
    /// more branches than `branches`.
    pub fn conditions(&self, rule: &Rule, branches: u32) -> Vec<String> {
        let routes = if let Test::Levels(routes) = &rule.test { &routes[..] } else { &[] };
        let mut targets = routes.iter().map(|route| route.branch).chain(rule.missing.branch());
        if rule.feature as usize >= self.schema.features().len() || targets.any(|b| b >= branches) {
            return Vec::new();
        }
        let split = Split { rule: rule.clone(), first_child: 1, children: branches };
        let conditions = build_root_conditions(self.schema, &split);
        conditions.iter().map(|condition| self.format_branch(condition)).collect()
    }

    /// A feature's number or category code as people write it, or `None` if it is missing.
    pub fn value(&self, feature: usize, value: f64) -> Option<String> {
        let feature = self.schema.features().get(feature).filter(|_| !value.is_nan())?;
        let category = feature.levels().and_then(|categories| categories.get(value as usize));
        Some(category.cloned().unwrap_or_else(|| format_number(feature, value)))
    }

    /// The condition without its blended fraction, which a tree shows as the branch's weight.
    pub(crate) fn format_branch(&self, condition: &Condition) -> String {
        let feature = &self.schema.features()[condition.feature];
        let name = &feature.name;
        let missing_words: &[&str] = match condition.missing_fraction >= 1.0 {
            true => get_missing_words(feature),
            false => &[],
        };
        let missing_items = missing_words.iter().map(|&word| Cow::from(word));
        let missing_clause = match missing_words {
            [] => String::new(),
            words => format!(", or is {}", words.join(" or ")),
        };
        match &condition.values {
            ValueSet::Empty if missing_words.is_empty() => format!("{name} matches no value"),
            ValueSet::Empty => format!("{name} is {}", join_alternatives(missing_items)),
            ValueSet::Number(number) => {
                let items = [format_number(feature, *number).into()].into_iter();
                format!("{name} is {}", join_alternatives(items.chain(missing_items)))
            }
            ValueSet::Interval { above, at_most, excluded } => {
                let excluded =
                    join_alternatives(excluded.iter().map(|&n| format_number(feature, n).into()));
                match (format_interval(feature, *above, *at_most), &excluded[..]) {
                    (None, "") => format!("{name} is not missing{missing_clause}"),
                    (None, _) => format!("{name} is not {excluded}{missing_clause}"),
                    (Some(interval), "") if missing_words.is_empty() => interval,
                    (Some(interval), "") => format!("{interval} or missing"),
                    (Some(interval), _) => format!("{interval} but not {excluded}{missing_clause}"),
                }
            }
            ValueSet::Categories(codes) => {
                let items = self.list_categories(feature, codes).chain(missing_items);
                format!("{name} is {}", join_alternatives(items))
            }
            ValueSet::OtherCategories { group, excluded } => {
                let base = group.map_or("known".into(), |group| format!("in group {group}"));
                match &join_alternatives(self.list_categories(feature, excluded))[..] {
                    "" => format!("{name} is {base}{missing_clause}"),
                    excluded if group.is_none() && !missing_words.is_empty() => {
                        format!("{name} is not {excluded}{missing_clause}")
                    }
                    excluded => format!("{name} is {base} but not {excluded}{missing_clause}"),
                }
            }
        }
    }

    /// The condition with the fraction of a blended row that passes it.
    pub(crate) fn format_with_fraction(&self, condition: &Condition) -> String {
        let (text, fraction) = (self.format_branch(condition), condition.missing_fraction);
        let feature = &self.schema.features()[condition.feature];
        let blended_values = match &condition.unblended_categories {
            Some(codes) => {
                format!("not {}", join_alternatives(self.list_categories(feature, codes)))
            }
            None if fraction > 0.0 && fraction < 1.0 => get_missing_words(feature).join(" or "),
            None => return text,
        };
        format!("{text} ({}% if {blended_values})", number::brief(100.0 * fraction))
    }

    fn list_categories<'f>(
        &self,
        feature: &'f Feature,
        codes: &'f [u32],
    ) -> impl Iterator<Item = Cow<'f, str>> {
        let names = feature.levels().map_or(&[][..], |categories| categories);
        // Counting a single category would take as much room as naming it.
        let is_truncated = codes.len().saturating_sub(self.max_levels) > 1;
        let (listed, omitted) =
            codes.split_at(if is_truncated { self.max_levels } else { codes.len() });
        let listed =
            listed.iter().map(|&code| names.get(code as usize).map_or("?", String::as_str));
        let omitted = is_truncated.then(|| format!("{} others", omitted.len()).into());
        listed.map(quote_if_ambiguous).chain(omitted)
    }
}

fn get_missing_words(feature: &Feature) -> &'static [&'static str] {
    if feature.levels().is_some() { &["missing", "unseen"] } else { &["missing"] }
}

fn format_number(feature: &Feature, number: f64) -> String {
    let date = feature.derived.as_ref().and_then(|derived| calendar::name(derived.part, number));
    date.unwrap_or_else(|| number::exact(number))
}

/// `None` if neither side is bounded.
fn format_interval(feature: &Feature, above: Option<f64>, at_most: Option<f64>) -> Option<String> {
    let (name, part) = (&feature.name, feature.derived.as_ref().map(|derived| derived.part));
    // Date parts are integers, so the fraction of a threshold makes no difference.
    let format_bound = |bound: f64| {
        let date = part.and_then(|part| calendar::name(part, bound.floor()));
        date.unwrap_or_else(|| number::exact(bound))
    };
    Some(match (above, at_most) {
        (None, None) => return None,
        _ if let Some(range) = part.and_then(|p| calendar::format_range(p, above, at_most)) => {
            format!("{name} is {range}")
        }
        (None, Some(high)) => format!("{name} <= {}", format_bound(high)),
        (Some(low), None) => format!("{name} > {}", format_bound(low)),
        (Some(low), Some(high)) => {
            format!("{} < {name} <= {}", format_bound(low), format_bound(high))
        }
    })
}

/// `a`, `a or b`, `a, b or c`.
fn join_alternatives<'i>(items: impl Iterator<Item = Cow<'i, str>>) -> String {
    match &Vec::from_iter(items)[..] {
        [] => String::new(),
        [only] => only.to_string(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

/// Quotes a category that could be read as several, or as a keyword of a condition.
fn quote_if_ambiguous(category: &str) -> Cow<'_, str> {
    let words = || category.split(' ');
    let is_ambiguous =
        matches!(category, "" | "missing" | "unseen" | "known" | "not" | "in" | "others")
            || category.trim() != category
            || ["\"", "not ", "known ", "in group"]
                .iter()
                .any(|prefix| category.starts_with(prefix))
            || category.contains("% if ")
            || category.contains(is_active)
            || category.strip_suffix(" others").is_some_and(|count| count.parse::<u32>().is_ok())
            || words().any(|word| word == "or" || word.ends_with(','));
    if !is_ambiguous {
        return category.into();
    }
    format!("\"{}\"", category.replace('\\', r"\\").replace('"', "\\\"")).into()
}
