//! A program that talks with the judge in lines. Print anything else with `eprintln!`.

fn main() {
    // Read and print what the statement says. `println!` flushes, so the judge sees each line:
    //
    //   println!("{question}");
    //   let reply = std::io::stdin().lines().next().unwrap().unwrap();
}
