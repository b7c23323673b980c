//! A guesser as a program: it halves the open range with each guess. Print anything else with `eprintln!`.

fn read_line() -> String {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    line
}

fn main() {
    let opening = read_line();
    let mut ends = opening.split_whitespace().map(|end| end.parse::<i64>().unwrap());
    let (mut low, mut high) = (ends.next().unwrap(), ends.next().unwrap());
    loop {
        let guess = low.saturating_add_unsigned(high.abs_diff(low) / 2);
        // `println!` flushes, so the judge sees the guess.
        println!("{guess}");
        match read_line().trim() {
            "lower" => high = guess - 1,
            "higher" => low = guess + 1,
            _ => return,
        }
    }
}
