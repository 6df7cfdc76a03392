//! Parses printed rules and evaluates them as a reader would, without the model's tree.
//!
//! Other test programs include this file by `#[path]`, so it uses only `bosket` and `chrono`.

use bosket::data::{DatePart, Feature};
use bosket::export::TreeView;
use bosket::export::terminal::inert;
use bosket::model::best_class;
use bosket::{Cell, Frame, Model, Schema};
use chrono::{Month, NaiveDate, NaiveDateTime, Weekday};

/// The relative error of a printed fraction or probability, which has about three digits.
const FRACTION_ERROR: f64 = 1.0 / 500.0;

/// The relative error of a printed regression value, which has about four digits.
const PREDICTION_ERROR: f64 = 1.0 / 2000.0;

pub struct Rules<'a> {
    schema: &'a Schema,
    rules: Vec<Rule>,
    groups: Vec<Condition>,
}

#[derive(Debug, Default)]
pub struct Rule {
    /// Counted from 1.
    pub number: usize,
    /// The printed class or number.
    pub prediction: String,
    conditions: Vec<Condition>,
    other_classes: Vec<(String, f64)>,
}

#[derive(Debug)]
pub struct RuleMatch<'a> {
    pub rule: &'a Rule,
    /// 1, unless the row is blended.
    pub fraction: f64,
}

/// Values are numbers or category codes.
#[derive(Debug, Default)]
pub struct Condition {
    pub feature: usize,
    above: Option<f64>,
    at_most: Option<f64>,
    included: Option<Vec<f64>>,
    excluded: Vec<f64>,
    group: Option<usize>,
    missing_fraction: f64,
    /// If set, `missing_fraction` also applies to all categories but these.
    unblended: Option<Vec<f64>>,
}

/// The unparsed rest of a condition on one feature.
struct Parser<'a> {
    text: &'a str,
    feature: &'a Feature,
}

impl Parser<'_> {
    fn skip_prefix(&mut self, prefix: &str) -> bool {
        self.text.strip_prefix(prefix).map(|rest| self.text = rest).is_some()
    }

    /// The text up to the next delimiter.
    fn read_token(&mut self) -> String {
        let delimiters: &[&str] = match self.feature.levels() {
            Some(_) => &[", ", " or "],
            None => &[", ", " or ", " to ", " but not ", " < "],
        };
        let ends_token = |index: usize| {
            let rest = &self.text[index..];
            let fraction = rest.strip_prefix(" (").and_then(|rest| rest.split_once("% if "));
            delimiters.iter().any(|delimiter| rest.starts_with(delimiter))
                || fraction.is_some_and(|(number, _)| number.parse::<f64>().is_ok())
        };
        let end = self.text.char_indices().map(|(index, _)| index).find(|&index| ends_token(index));
        let token;
        (token, self.text) = self.text.split_at(end.unwrap_or(self.text.len()));
        token.to_owned()
    }

    /// The text up to the closing quote, unescaped.
    fn read_quoted(&mut self) -> Option<String> {
        let (mut characters, mut text) = (self.text.chars(), String::new());
        loop {
            text.push(match characters.next()? {
                '"' => break,
                '\\' => match characters.next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'u' => {
                        let digits = characters.by_ref().skip(1).take_while(|&c| c != '}');
                        char::from_u32(u32::from_str_radix(&String::from_iter(digits), 16).ok()?)?
                    }
                    escaped => escaped,
                },
                character => character,
            });
        }
        self.text = characters.as_str();
        Some(text)
    }

    /// A number, date or category, or NaN for the keywords `missing` and `unseen`.
    fn read_value(&mut self) -> Option<f64> {
        if self.skip_prefix("\"") {
            return self.feature.levels()?.code(&self.read_quoted()?).map(f64::from);
        }
        let token = self.read_token();
        match (self.feature.levels(), &self.feature.derived) {
            _ if token == "missing" || token == "unseen" => Some(f64::NAN),
            (Some(categories), _) => categories.code(&token).map(f64::from),
            (_, Some(derived)) if let Some(value) = parse_date(derived.part, &token) => Some(value),
            _ => token.parse().ok(),
        }
    }

    fn read_list(&mut self) -> Option<Vec<f64>> {
        let mut values = vec![self.read_value()?];
        while !self.text.starts_with(", or ")
            && (self.skip_prefix(", ") || self.skip_prefix(" or "))
        {
            values.push(self.read_value()?);
        }
        Some(values)
    }

    fn read_condition(&mut self, feature: usize) -> Option<Condition> {
        let mut condition = Condition { feature, ..Condition::default() };
        let name = inert(&self.feature.name);
        if !self.skip_prefix(&name) {
            condition.above = Some(self.read_value()?);
            self.skip_prefix(&format!(" < {name}")).then_some(())?;
        }
        let mut takes_missing = false;
        if self.skip_prefix(" <= ") {
            condition.at_most = Some(self.read_value()?);
        } else if self.skip_prefix(" > ") {
            condition.above = Some(self.read_value()?);
        } else if self.skip_prefix(" matches no value") {
            condition.included = Some(Vec::new());
        } else if self.skip_prefix(" is not ") {
            condition.excluded = self.read_list()?;
        } else if self.skip_prefix(" is in group ") {
            let digit_count = self.text.bytes().take_while(u8::is_ascii_digit).count();
            condition.group = Some(self.text[..digit_count].parse().ok()?);
            self.text = &self.text[digit_count..];
        } else if self
            .text
            .strip_prefix(" is known")
            .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', ',']))
        {
            self.skip_prefix(" is known");
        } else {
            self.skip_prefix(" is ").then_some(())?;
            let values = self.read_list()?;
            takes_missing = values.iter().any(|value| value.is_nan());
            if self.skip_prefix(" to ") {
                (condition.above, condition.at_most) =
                    (Some(values[0].next_down()), Some(self.read_value()?));
            } else {
                condition.included = Some(values);
            }
        }
        if self.skip_prefix(" but not ") {
            condition.excluded = self.read_list()?;
        }
        let missing = if self.feature.levels().is_some() { "missing or unseen" } else { "missing" };
        takes_missing |=
            self.skip_prefix(&format!(", or is {missing}")) || self.skip_prefix(" or missing");
        condition.missing_fraction = f64::from(takes_missing);
        if self.skip_prefix(" (") {
            let (percentage, blended) = self.text.strip_suffix(')')?.split_once("% if ")?;
            condition.missing_fraction = percentage.parse::<f64>().ok()? / 100.0;
            self.text = blended;
            if !self.skip_prefix(missing) {
                self.skip_prefix("not ").then_some(())?;
                let unblended = if self.text.is_empty() { Vec::new() } else { self.read_list()? };
                condition.unblended = Some(unblended);
            }
        }
        self.text.is_empty().then_some(condition)
    }
}

fn parse_date(part: DatePart, text: &str) -> Option<f64> {
    Some(match part {
        DatePart::Day => text.parse::<NaiveDate>().ok()?.to_epoch_days().into(),
        DatePart::Weekday => text.parse::<Weekday>().ok()?.number_from_monday().into(),
        DatePart::Month => text.parse::<Month>().ok()?.number_from_month().into(),
        DatePart::Hour => text.parse().ok()?,
        DatePart::Timestamp => {
            let time = NaiveDateTime::parse_from_str(text, "%Y-%m-%d %H:%M:%S%.f").ok()?;
            time.and_utc().timestamp_micros() as f64
        }
    })
}

impl Condition {
    /// Panics unless the text is a condition on exactly one feature.
    pub fn parse(text: &str, schema: &Schema) -> Self {
        let features = schema.features().iter().enumerate();
        let mut readings = Vec::from_iter(
            features.filter_map(|(index, feature)| Parser { text, feature }.read_condition(index)),
        );
        assert_eq!(readings.len(), 1, "readings of the condition {text:?}");
        readings.remove(0)
    }

    /// The fraction of a row that passes. `value` is NaN if it is missing or unseen.
    pub fn evaluate(&self, value: f64, groups: &[Self]) -> f64 {
        if value.is_nan() || self.unblended.as_ref().is_some_and(|list| !list.contains(&value)) {
            return self.missing_fraction;
        }
        let mut chain = std::iter::successors(Some(self), |c| Some(&groups[c.group? - 1]));
        f64::from(chain.all(|condition| {
            condition.above.is_none_or(|bound| value > bound)
                && condition.at_most.is_none_or(|bound| value <= bound)
                && condition.included.as_ref().is_none_or(|list| list.contains(&value))
                && !condition.excluded.contains(&value)
        }))
    }
}

impl<'a> Rules<'a> {
    /// Parses the rules of a single tree. The schema supplies the names and known categories.
    pub fn parse(text: &str, schema: &'a Schema) -> Self {
        let (mut rules, mut groups) = (Vec::<Rule>::new(), Vec::new());
        let subject = format!("{} is ", inert(schema.target()));
        for line in text.lines() {
            let number = rules.len() + 1;
            if line.starts_with(&format!("Rule {number}: ")) {
                rules.push(Rule { number, ..Rule::default() });
            } else if let Some(group) = line.strip_prefix(&format!("Group {}: ", groups.len() + 1))
            {
                groups.push(Condition::parse(group, schema));
            } else if let Some(clause) = line.strip_prefix("  ") {
                let (rule, (keyword, rest)) =
                    (rules.last_mut().unwrap(), clause.split_once(' ').unwrap());
                match keyword {
                    "if" | "and" => rule.conditions.push(Condition::parse(&clause[5..], schema)),
                    "then" | "always" => {
                        rule.prediction = rest.strip_prefix(&subject).unwrap().into()
                    }
                    _ => {
                        let rest = clause.strip_prefix("with probability ").unwrap();
                        let (probability, class) = rest.split_once(" of ").unwrap();
                        rule.other_classes.push((class.into(), probability.parse().unwrap()));
                    }
                }
            }
        }
        Self { schema, rules, groups }
    }

    /// The rules that a row matches. Its cells are in the order of the schema.
    pub fn match_row(&self, row: &[Cell<'_>]) -> Vec<RuleMatch<'_>> {
        let values = encode_row(self.schema, row);
        let evaluate = |c: &Condition| c.evaluate(values[c.feature], &self.groups);
        let matches = self.rules.iter().map(|rule| RuleMatch {
            rule,
            fraction: rule.conditions.iter().map(evaluate).product(),
        });
        matches.filter(|found| found.fraction > 0.0).collect()
    }

    /// Checks the rules against a row's class probabilities, or its one predicted number.
    pub fn assert_prediction(&self, row: &[Cell<'_>], outputs: &[f64]) {
        let matches = self.match_row(row);
        let Some(classes) = self.schema.task().classes() else {
            let [RuleMatch { rule, fraction: 1.0 }] = matches[..] else {
                panic!("{row:?} must match exactly one rule, but matches {matches:#?}");
            };
            let error = (rule.prediction.parse::<f64>().unwrap() - outputs[0]).abs();
            assert!(error <= PREDICTION_ERROR * outputs[0].abs(), "{row:?}: {outputs:?}, {rule:?}");
            return;
        };
        let find_class = |name: &str| classes.iter().position(|c| inert(c) == name).unwrap();
        if let [RuleMatch { rule, fraction: 1.0 }] = matches[..] {
            let expected = best_class(outputs) as usize;
            assert_eq!(find_class(&rule.prediction), expected, "{row:?}: {rule:?}");
            return;
        }
        let (mut probabilities, mut tolerance) = (vec![0.0; classes.len()], 0.0);
        for RuleMatch { rule, fraction } in &matches {
            let predicted_class = find_class(&rule.prediction);
            probabilities[predicted_class] += fraction;
            for (class, probability) in &rule.other_classes {
                probabilities[find_class(class)] += fraction * probability;
                probabilities[predicted_class] -= fraction * probability;
            }
            tolerance += fraction * FRACTION_ERROR * (rule.conditions.len() + 1) as f64;
        }
        let mut errors = probabilities.iter().zip(outputs).map(|(a, b)| (a - b).abs());
        let message = format!("{row:?}: the rules give {probabilities:?}, the model {outputs:?}");
        assert!(errors.all(|error| error <= tolerance), "{message}");
    }
}

/// Numbers and category codes, with NaN for missing and unseen values.
pub fn encode_row(schema: &Schema, row: &[Cell<'_>]) -> Vec<f64> {
    let encode_cell = |(feature, cell): (&Feature, &Cell<'_>)| match *cell {
        Cell::Number(number) => number,
        Cell::F32(number) => number.into(),
        Cell::Level(name) => feature.levels().unwrap().code(name).map_or(f64::NAN, f64::from),
        Cell::Missing => f64::NAN,
    };
    schema.features().iter().zip(row).map(encode_cell).collect()
}

/// Checks that each row matches the rule of its leaf and no other, or the rules of all its leaves
/// if it is blended, and that they give the model's prediction. Columns are found by name.
pub fn assert_rules_agree(model: &Model, frame: &Frame<'_>) {
    let (schema, tree) = (model.schema(), model.tree());
    let rules = Rules::parse(&TreeView::new(model).to_rules(), schema);
    let (mut leaves, mut stack) = (Vec::new(), vec![0]);
    while let Some(node) = stack.pop() {
        leaves.extend(tree.nodes()[node].split.is_none().then_some(node));
        stack.extend(tree.nodes()[node].children().rev());
    }
    assert_eq!(rules.rules.len(), leaves.len());
    let (predictions, probabilities) = (model.predict(frame).unwrap(), model.predict_proba(frame));
    for row_index in 0..frame.rows() {
        let row = Vec::from_iter(schema.features().iter().map(|feature| {
            let mut columns = frame.features().iter().zip(frame.columns());
            match columns.find(|(own, _)| own.name == feature.name) {
                Some((own, column)) => match (own.levels(), column.value(row_index)) {
                    (_, value) if value.is_nan() => Cell::Missing,
                    (Some(categories), code) => Cell::Level(&categories[code as usize]),
                    (None, number) => Cell::Number(number),
                },
                None => Cell::Missing,
            }
        }));
        let (values, mut expected_leaves) = (encode_row(schema, &row), Vec::new());
        tree.walk(|feature| values[feature], |leaf, _| expected_leaves.push(leaf));
        let matches = rules.match_row(&row);
        let matched_leaves = Vec::from_iter(matches.iter().map(|m| leaves[m.rule.number - 1]));
        assert_eq!(matched_leaves, expected_leaves, "{row:?} matches {matches:#?}");
        match predictions.numbers() {
            Some(numbers) => rules.assert_prediction(&row, &[numbers[row_index]]),
            None => {
                let outputs = probabilities.as_ref().unwrap().row(row_index).to_vec();
                rules.assert_prediction(&row, &outputs);
            }
        }
    }
}
