//! The choice of learner, and flags made from the learners' own declarations of their parameters.

use std::collections::BTreeSet;

use bosket::learn::parameters::{Range, parsed};
use bosket::{LEARNERS, Learner, NamedLearner, Parameter, ParameterError};
use clap::builder::PossibleValue;
use clap::{Arg, ArgMatches, Command};

use crate::failure::Usage;

/// Here, unlike in the library, the default learner chooses its own size unless given an alpha.
const PRUNING: (&str, &str) = ("prune", "cv-1se");
const ALPHA: &str = "ccp_alpha";

/// Every learner takes this flag, since commands draw at random too.
const SEED: &str = "seed";

/// The flag of a parameter, without its leading dashes.
pub fn flag(parameter: &str) -> String {
    parameter.replace('_', "-")
}

fn parameter(learner: &NamedLearner, name: &str) -> Option<Parameter> {
    learner.create().parameters().into_iter().find(|parameter| parameter.name == name)
}

/// The parameters of all learners, each name once.
fn all_parameters() -> impl Iterator<Item = Parameter> {
    let mut seen = BTreeSet::new();
    let all = LEARNERS.iter().flat_map(|learner| learner.create().parameters());
    all.filter(move |parameter| seen.insert(parameter.name))
}

/// Each default of a parameter, with the learners that have it.
fn defaults(name: &str) -> String {
    let mut groups = Vec::<(String, Vec<&str>)>::new();
    for (place, learner) in LEARNERS.iter().enumerate() {
        let Some(parameter) = parameter(learner, name) else { continue };
        let default = match (place, name == PRUNING.0) {
            (0, true) => format!("{} unless --{} is given", PRUNING.1, flag(ALPHA)),
            _ => parameter.default_text(),
        };
        match groups.iter_mut().find(|group| group.0 == default) {
            Some(group) => group.1.push(learner.name),
            None => groups.push((default, vec![learner.name])),
        }
    }
    let describe = |(default, names): &(String, Vec<&str>)| match names.len() == LEARNERS.len() {
        true => default.clone(),
        false => format!("{default} for {}", names.join(", ")),
    };
    format!("[default: {}]", Vec::from_iter(groups.iter().map(describe)).join("; "))
}

fn argument(parameter: Parameter) -> Arg {
    let defaults = defaults(parameter.name);
    let (help, expected) = (parameter.help, parameter.expected());
    let first_sentence = help.split(". ").next().unwrap_or(help).trim_end_matches('.');
    Arg::new(parameter.name)
        .long(flag(parameter.name))
        .value_name("X")
        .allow_negative_numbers(true)
        .help_heading("Parameters")
        .help(format!("{first_sentence} {defaults}"))
        .long_help(format!("{help}\nTakes {expected} {defaults}"))
}

/// The learner and the parameters that were asked for.
pub struct LearnerArgs {
    kind: NamedLearner,
    /// Parameters by name, with their values as typed.
    settings: Vec<(&'static str, String)>,
}

impl LearnerArgs {
    pub fn name(&self) -> &'static str {
        self.kind.name
    }

    fn given(&self, name: &str) -> Option<&str> {
        self.settings.iter().find(|setting| setting.0 == name).map(|setting| setting.1.as_str())
    }

    pub fn seed(&self) -> Result<u64, Usage> {
        let seed = self.given(SEED).map(|text| parsed(SEED, text, Range::AtLeast(0.0)));
        Ok(seed.transpose().map_err(|error| Usage::from(&error))?.unwrap_or_default())
    }

    pub fn build(&self) -> Result<Box<dyn Learner>, Usage> {
        self.seed()?;
        let mut learner = self.kind.create();
        let prunes = self.name() == LEARNERS[0].name && self.given(ALPHA).is_none();
        let given = self.settings.iter().map(|(name, text)| (*name, text.as_str()));
        for (name, text) in prunes.then_some(PRUNING).into_iter().chain(given) {
            match learner.set_parameter(name, text) {
                Err(ParameterError::Unknown(_)) if name == SEED => {}
                Err(ParameterError::Unknown(_)) => {
                    let (flag, learner) = (flag(name), self.name());
                    return Err(Usage(format!("--{flag} does not apply to --learner {learner}")));
                }
                other => other.map_err(|error| Usage::from(&error))?,
            }
        }
        Ok(learner)
    }
}

impl clap::Args for LearnerArgs {
    fn augment_args(command: Command) -> Command {
        let learner = Arg::new("learner")
            .long("learner")
            .value_name("LEARNER")
            .value_parser(Vec::from_iter(
                LEARNERS.iter().map(|l| PossibleValue::new(l.name).help(l.about)),
            ))
            .default_value(LEARNERS[0].name)
            .help_heading("Parameters")
            .help("The algorithm");
        command.arg(learner).args(all_parameters().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for LearnerArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |name| matches.get_one::<String>(name);
        let kind = given("learner").and_then(|name| NamedLearner::find(name));
        let settings = all_parameters().filter_map(|p| Some((p.name, given(p.name)?.clone())));
        Ok(Self { kind: kind.unwrap_or(LEARNERS[0]), settings: settings.collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
