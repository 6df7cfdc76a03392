//! Ordered categories as numbers, so that a threshold search can split them.

use crate::{Column, DataError, Dataset, Frame};

impl Column<'_> {
    /// For ordered categories, the position of each code in their order.
    pub fn ranks(&self) -> Option<&[u32]> {
        match self {
            Self::Categorical(categories) => categories.ranks(),
            _ => None,
        }
    }

    /// The rank of each row's ordered category, or a view of any other column.
    pub fn to_ranked(&self) -> Column<'_> {
        match self {
            Self::Categorical(categories) if let Some(ranks) = categories.ranks() => {
                let get_rank =
                    |&code: &u32| ranks.get(code as usize).map_or(f64::NAN, |&rank| rank.into());
                Vec::from_iter(categories.codes().iter().map(get_rank)).into()
            }
            _ => self.view(),
        }
    }
}

impl Dataset<'_> {
    /// A view in which each column is [`Column::to_ranked`].
    pub fn to_ranked(&self) -> Dataset<'_> {
        let columns = self.frame().columns();
        if columns.iter().all(|column| column.ranks().is_none()) {
            return self.view();
        }
        let rebuild = || -> Result<_, DataError> {
            let names = self.frame().features().iter().map(|feature| &feature.name);
            let frame = Frame::new(names.zip(columns.iter().map(Column::to_ranked)))?;
            let ranked = Dataset::new(frame, self.target().clone())?;
            match self.weights() {
                Some(weights) => ranked.with_weights(weights),
                None => Ok(ranked),
            }
        };
        rebuild().expect("the names, lengths, target and weights are those of a valid dataset")
    }
}
