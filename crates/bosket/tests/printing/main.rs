//! Printed conditions and counts, checked against the fitted models.

mod candidates;
mod counts;
mod rule_parser;
mod rules;
