//! Guesses what a misspelt word stands for.

/// Longer words are not compared, because the cost is quadratic in the length.
const LONGEST_WORD: usize = 100;

/// The candidate that `word` is most likely a slip for, if any is close. The first wins a tie.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let lower = word.to_lowercase();
    let tolerance = |candidate: &str| word.len().max(candidate.len()) / 3;
    candidates
        .into_iter()
        .filter(|candidate| {
            *candidate != word && candidate.len().abs_diff(word.len()) <= tolerance(candidate)
        })
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, candidate)| distance <= tolerance(candidate))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn finds_slips_and_nothing_else() {
        let names = ["sent", "received", "x"];
        assert_eq!(nearest("snet", names), Some("sent"));
        assert_eq!(nearest("Recieved", names), Some("received"));
        assert_eq!(nearest("X", names), Some("x"));
        assert_eq!(nearest("y", names), None);
        assert_eq!(nearest("lost", names), None);
    }
}
