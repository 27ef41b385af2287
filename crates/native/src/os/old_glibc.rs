//! An object of its own, which lets a program that is linked with a recent glibc start on an old one.
//!
//! A program's only recent symbol is `__libc_start_main`, which got a new version in glibc 2.34. This
//! takes its place, and jumps to the first version. The two differ in who runs constructors, and our
//! programs have none.

#![no_std]

macro_rules! forward {
    ($version:literal, $jump:literal) => {
        core::arch::global_asm!(
            concat!(".symver first_version, __libc_start_main@", $version),
            ".globl __libc_start_main",
            ".hidden __libc_start_main",
            ".type __libc_start_main, %function",
            "__libc_start_main:",
            $jump,
        );
    };
}

#[cfg(target_arch = "x86_64")]
forward!("GLIBC_2.2.5", "jmp first_version@PLT");
#[cfg(target_arch = "aarch64")]
forward!("GLIBC_2.17", "b first_version");
