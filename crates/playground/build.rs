fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        // The usual 1 MiB is too little for an expression as deep as the limit allows.
        println!("cargo::rustc-link-arg=-zstack-size={}", 8 << 20);
    }
}
