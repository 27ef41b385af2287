//! Tells the build script of `schrodie-native`, which compiles this crate again, where it is.

fn main() {
    let folder = std::env::var("CARGO_MANIFEST_DIR").expect("Cargo sets it for build scripts");
    // With the whole path, this also runs again after the checkout has been moved.
    println!("cargo::rerun-if-changed={folder}/src");
    println!("cargo::metadata=root={folder}/src/lib.rs");
}
