fn main() {
    // The games are built into the library, and the macro that does it cannot notice a new file.
    println!("cargo::rerun-if-changed=games");
}
