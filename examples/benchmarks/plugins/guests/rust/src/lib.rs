//! Two of the benchmark's transforms, as a Rust plugin.
#![forbid(unsafe_code)]

use jostle::{Input, Item, Module, Proposal, Result, Setup};
use std::collections::HashMap;

const KEYBOARD: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

fn swap(_: Setup) -> Result<impl Fn(&Input, &mut Proposal) -> Result<()>> {
    let spellings: HashMap<_, _> = include_str!("../../../transforms/words.txt")
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='))
        .collect();
    Ok(move |input: &Input, out: &mut Proposal| {
        for word in input.text.split(|c: char| !c.is_alphabetic()) {
            if let Some(spelling) = spellings.get(word.to_lowercase().as_str()) {
                let start = word.as_ptr() as usize - input.text.as_ptr() as usize;
                out.replace(start..start + word.len(), spelling);
            }
        }
        Ok(())
    })
}

fn typo(_: &Setup, input: &Input, out: &mut Proposal) -> Result<()> {
    let mut random = input.rand();
    for (start, letter) in input.text.char_indices() {
        let place = |row: &'static str| Some((row, row.find(letter)?));
        if let Some((row, key)) = KEYBOARD.into_iter().find_map(place) {
            let left = key + 1 == row.len() || key > 0 && random.below(2) == 0;
            let hit = if left { key - 1 } else { key + 1 };
            out.replace(start..start + 1, &row[hit..=hit]);
        }
    }
    Ok(())
}

jostle::export!(Module::new()
    .item(Item::prepared_perturbation("swap", swap))
    .item(Item::perturbation("typo", typo)));
