//! What is raced, against whom, and by how much bosket should win.

use crate::entrants::{
    Entrant, HESSBOOST, INTELEX, LIGHTGBM, LINFA, ONEDAL, RPART, SCIKIT_LEARN, SMARTCORE, XGBOOST,
    XGBOOST_EXACT, YDF,
};

use crate::tables::Group;

/// A learner and its limits, in bosket's names. Each peer translates them to its own.
pub struct Job {
    pub name: &'static str,
    pub learner: &'static str,
    pub parameters: &'static [(&'static str, &'static str)],
    pub rivals: &'static [Rivals],
    /// The most working memory for a fit, in bytes a cell, on top of [`BYTES_A_ROW`].
    pub bytes_a_cell: f64,
}

/// Peers whose best fit time should be a given multiple of bosket's.
pub struct Rivals {
    pub name: &'static str,
    pub peers: &'static [&'static Entrant],
    pub on_waves: f64,
    pub on_real_tables: f64,
}

/// The best batch prediction time among a job's peers should be this multiple of bosket's.
pub const PREDICT_TARGET: f64 = 2.0;

pub const BYTES_A_ROW: f64 = 64.0;

const EXACT_TREES: &[Rivals] = &[
    Rivals {
        name: "tree learners",
        peers: &[&SCIKIT_LEARN, &YDF, &RPART, &LINFA, &SMARTCORE],
        on_waves: 15.0,
        on_real_tables: 5.0,
    },
    Rivals { name: "XGBoost", peers: &[&XGBOOST_EXACT], on_waves: 5.0, on_real_tables: 2.0 },
];

const FULL: Job =
    Job { name: "full", learner: "cart", parameters: &[], rivals: EXACT_TREES, bytes_a_cell: 12.0 };

/// The limits are rpart's defaults, except that no floor on cp stops its growth early.
const PRUNED: Job = Job {
    name: "pruned",
    parameters: &[
        ("max_depth", "30"),
        ("min_samples_split", "20"),
        ("min_samples_leaf", "7"),
        ("prune", "cv"),
        ("prune_folds", "10"),
    ],
    rivals: &[Rivals { name: "rpart", peers: &[&RPART], on_waves: 10.0, on_real_tables: 5.0 }],
    ..FULL
};

const FOREST: Job = Job {
    name: "forest",
    learner: "forest",
    parameters: &[("n_estimators", "20"), ("max_features", "sqrt")],
    rivals: &[Rivals {
        name: "forests",
        peers: &[&SCIKIT_LEARN, &INTELEX],
        on_waves: 2.0,
        on_real_tables: 2.0,
    }],
    ..FULL
};

const ADABOOST: Job = Job {
    name: "adaboost",
    learner: "adaboost",
    parameters: &[("n_estimators", "20")],
    rivals: &[Rivals {
        name: "scikit-learn",
        peers: &[&SCIKIT_LEARN],
        on_waves: 50.0,
        on_real_tables: 10.0,
    }],
    ..FULL
};

/// Limits on leaves are as loose as every peer allows, so that all grow the same kind of tree.
const BOOST: Job = Job {
    name: "boost",
    learner: "boost",
    parameters: &[
        ("n_estimators", "100"),
        ("max_depth", "6"),
        ("learning_rate", "0.1"),
        ("l2_regularization", "1"),
        ("min_samples_leaf", "1"),
        ("min_hessian_leaf", "0.001"),
        ("max_leaf_nodes", "none"),
        ("early_stopping", "false"),
    ],
    rivals: &[
        Rivals {
            name: "XGBoost, LightGBM",
            peers: &[&XGBOOST, &LIGHTGBM],
            on_waves: 2.0,
            on_real_tables: 2.0,
        },
        Rivals {
            name: "hessboost, oneDAL",
            peers: &[&HESSBOOST, &ONEDAL],
            on_waves: 1.5,
            on_real_tables: 1.2,
        },
    ],
    bytes_a_cell: 4.0,
};

/// Small jobs go first, because a process may keep the memory that an earlier job freed.
pub static JOBS: &[Job] = &[
    Job { name: "depth8", parameters: &[("max_depth", "8")], ..FULL },
    FULL,
    PRUNED,
    FOREST,
    ADABOOST,
    BOOST,
];

impl Rivals {
    /// On an odd shape it is enough not to lose.
    pub fn target(&self, group: Group) -> f64 {
        match group {
            Group::Waves => self.on_waves,
            Group::Real => self.on_real_tables,
            Group::Shapes => 1.0,
        }
    }

    pub fn include(&self, entrant: &Entrant) -> bool {
        self.peers.iter().any(|peer| peer.name == entrant.name)
    }
}
