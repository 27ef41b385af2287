//! Tells the build script of `schrodie-native`, which compiles this crate again, where it is.

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::metadata=root={}/src/lib.rs", env!("CARGO_MANIFEST_DIR"));
}
