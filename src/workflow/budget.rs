//! Whether calls of agents have used up a budget.

use crate::model::agent::Cost;

#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pub tokens: Option<u64>,
    pub dollars: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spent {
    Wholly,
    /// A call did not say what it cost in the budget's unit, so nothing can be known to be left.
    Perhaps,
}

impl Budget {
    pub fn spent_by(self, calls: &[Cost]) -> Option<Spent> {
        let judge = |most: Option<f64>, cost: &dyn Fn(&Cost) -> Option<f64>| {
            if calls.iter().filter_map(cost).sum::<f64>() >= most? {
                return Some(Spent::Wholly);
            }
            calls
                .iter()
                .any(|call| cost(call).is_none())
                .then_some(Spent::Perhaps)
        };
        let tokens = self.tokens.map(|most| most as f64);
        // A call that was ended early has tokens but no price. It counts at the dearest rate so far.
        let rate = |call: &Cost| Some(call.dollars? / call.tokens.filter(|it| *it > 0)? as f64);
        let dearest = calls.iter().filter_map(rate).reduce(f64::max);
        let priced = |call: &Cost| match call.tokens? {
            0 => Some(0.0),
            tokens => Some(tokens as f64 * dearest?),
        };
        judge(tokens, &|call| call.tokens.map(|tokens| tokens as f64))
            .or(judge(self.dollars, &|call| call.dollars.or(priced(call))))
    }
}
