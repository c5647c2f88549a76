//! Integers that depend on the state, as vectors of bits.

use crate::space::combine;
use crate::{Bdd, Space};

/// An integer in two's complement. It grows as needed, so nothing overflows.
#[derive(Clone)]
pub struct Word {
    /// From the least significant up. The last is the sign, and repeats for ever.
    bits: Vec<Bdd>,
}

impl Word {
    pub(crate) fn new(mut bits: Vec<Bdd>) -> Self {
        while matches!(&bits[..], [.., below, sign] if below == sign) {
            bits.pop();
        }
        Self { bits }
    }

    /// The same number everywhere.
    pub fn constant(space: &Space, value: i64) -> Self {
        let width = 65 - (value ^ (value >> 63)).leading_zeros();
        Self::new((0..width).map(|bit| space.constant(value >> bit & 1 == 1)).collect())
    }

    fn bit(&self, index: usize) -> &Bdd {
        &self.bits[index.min(self.bits.len() - 1)]
    }

    /// The bits of both side by side, with `extra` more copies of the signs.
    fn zip<'a>(
        &'a self,
        other: &'a Self,
        extra: usize,
    ) -> impl Iterator<Item = (&'a Bdd, &'a Bdd)> {
        (0..self.bits.len().max(other.bits.len()) + extra).map(|i| (self.bit(i), other.bit(i)))
    }

    /// Where it is below zero.
    pub fn negative(&self) -> &Bdd {
        self.bit(usize::MAX)
    }

    /// Where it is zero.
    pub fn zero(&self) -> Bdd {
        self.bits.iter().fold(self.negative().constant(true), |zero, bit| zero - bit)
    }

    /// Where the two are equal.
    pub fn equal(&self, other: &Self) -> Bdd {
        self.zip(other, 0).fold(self.negative().constant(true), |equal, (a, b)| equal - (a ^ b))
    }

    /// Where it is less than `other`.
    pub fn less(&self, other: &Self) -> Bdd {
        let unsigned = |less: Bdd, (a, b): (&Bdd, &Bdd)| (a ^ b).choose(b, &less);
        let less = self.zip(other, 0).fold(self.negative().constant(false), unsigned);
        less ^ (self.negative() ^ other.negative())
    }

    /// This word inside a set and `other` outside it.
    pub fn inside(&self, set: &Bdd, other: &Self) -> Self {
        Self::new(self.zip(other, 0).map(|(a, b)| set.choose(a, b)).collect())
    }

    fn add_with_carry(&self, other: &Self, carry: bool) -> Self {
        let mut carry = self.negative().constant(carry);
        let add = |(a, b): (&Bdd, &Bdd)| {
            let differ = a ^ b;
            let sum = &differ ^ &carry;
            carry = differ.choose(&carry, a);
            sum
        };
        Self::new(self.zip(other, 1).map(add).collect())
    }

    /// The sum.
    pub fn plus(&self, other: &Self) -> Self {
        self.add_with_carry(other, false)
    }

    /// The difference.
    pub fn minus(&self, other: &Self) -> Self {
        self.add_with_carry(&Self { bits: other.bits.iter().map(|bit| !bit).collect() }, true)
    }

    /// The sum of many.
    pub fn sum(space: &Space, words: impl IntoIterator<Item = Self>) -> Self {
        combine(words, |word| word.bits[0].height(), |a, b| a.plus(&b))
            .unwrap_or_else(|| Self::constant(space, 0))
    }

    /// The product.
    pub fn times(&self, other: &Self) -> Self {
        if other.bits.len() > self.bits.len() {
            return other.times(self);
        }
        let nothing = self.negative().constant(false);
        let mut product = Self { bits: vec![nothing.clone()] };
        for (shift, factor) in other.bits.iter().enumerate().filter(|(_, bit)| !bit.is_empty()) {
            let low = std::iter::repeat_n(nothing.clone(), shift);
            let row = Self::new(low.chain(self.bits.iter().map(|bit| bit & factor)).collect());
            let is_sign = shift + 1 == other.bits.len();
            product = if is_sign { product.minus(&row) } else { product.plus(&row) };
        }
        product
    }
}
