//! Puts fixes after those that they depend on.

/// `needs[n]` lists what `n` depends on. Only a fix that has to wait changes its place.
///
/// A cycle is the error, as its members with each needing the next and the last needing the first.
pub fn dependency_order(needs: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    let mut left: Vec<usize> = (0..needs.len()).collect();
    let mut order = Vec::new();
    let awaited = |fix: usize, left: &[usize]| needs[fix].iter().copied().find(|need| left.contains(need));
    while let Some(ready) = left.iter().position(|fix| awaited(*fix, &left).is_none()) {
        order.push(left.remove(ready));
    }
    // Each fix that is left waits for another that is left, so following them ends in a cycle.
    let mut path: Vec<usize> = Vec::new();
    let mut next = left.first().copied();
    while let Some(fix) = next {
        if let Some(start) = path.iter().position(|seen| *seen == fix) {
            return Err(path.split_off(start));
        }
        path.push(fix);
        next = awaited(fix, &left);
    }
    Ok(order)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fix_that_has_to_wait_moves() {
        assert_eq!(dependency_order(&[]), Ok(vec![]));
        assert_eq!(dependency_order(&[vec![2], vec![], vec![], vec![]]), Ok(vec![1, 2, 0, 3]));
        assert_eq!(dependency_order(&[vec![1], vec![2], vec![]]), Ok(vec![2, 1, 0]));
    }

    #[test]
    fn a_cycle_is_named_without_what_only_waits_for_it() {
        assert_eq!(dependency_order(&[vec![1], vec![2], vec![1], vec![]]), Err(vec![1, 2]));
    }
}
