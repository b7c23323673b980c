//! Each way in which a library fails to load.

use std::fs;

use crate::support::*;

#[track_caller]
fn refuses(room: &Room, arguments: &str, phrases: &[&str]) {
    let result = room.judge(&format!("check {arguments} --format json")).exits(1).json();
    has_verdict(&result, "load-error", phrases);
    assert!(result["games"] == 0 && result["witness"].is_null() && result["worst"].is_null());
}

#[test]
fn a_file_that_is_no_library_of_this_system_says_what_it_is() {
    let room = Room::new();
    room.compile("good.so", &example("solver.c"), "");
    let good = fs::read(room.path("good.so")).unwrap();
    let patched = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
    for (name, bytes, phrase) in [
        ("empty.so", Vec::new(), "is empty"),
        ("text.so", b"hello".into(), "not a shared library"),
        ("half.so", good[..good.len() / 2].into(), "truncated"),
        ("player.dll", b"MZ\x90\0".into(), "Windows"),
        ("player.dylib", b"\xcf\xfa\xed\xfe".into(), "macOS"),
        ("archive.so", b"!<arch>\n".into(), "static library"),
        ("narrow.so", patched(4, 1), "32-bit"),
        ("bsd.so", patched(7, 9), "another operating system"),
        ("riscv.so", patched(18, 243), "another processor (Riscv64)"),
    ] {
        room.write(name, bytes);
        refuses(&room, name, &[name, phrase]);
    }
    refuses(&room, "missing.so", &["no file at missing.so"]);
    room.write("main.c", "int main(void) { return 0; }");
    for (flag, phrase) in
        [("-pie", "a program"), ("-no-pie", "a program"), ("-c", "an object file")]
    {
        room.shell(&format!("cc {flag} -o made.so main.c")).exits(0);
        refuses(&room, "made.so", &[phrase, "-shared"]);
    }
}

#[test]
fn an_archive_a_document_or_a_misnamed_source_says_what_it_is() {
    let room = Room::new();
    room.write("player.py", example("solver.py"));
    room.write("word/document.xml", "<document/>");
    for line in [
        "python3 -m zipfile -c player.zip player.py",
        "python3 -m zipfile -c player.docx word",
        "tar -cf player.tar player.py",
        "tar -czf player.tar.gz player.py",
    ] {
        room.shell(line).exits(0);
    }
    room.write("player.pdf", "%PDF-1.7\n");
    room.write("player.rtf", "{\\rtf1\\ansi def guess_my_number(game):}");
    room.write("player.png", b"\x89PNG\r\n\x1a\n\0\0");
    room.write("player.ipynb", r#"{"cells": [], "nbformat": 4}"#);
    room.write("script", format!("#!/usr/bin/env python3\n{}", example("solver.py")));
    let wide = "\u{feff}def guess_my_number(game): pass".encode_utf16();
    room.write("wide.txt", wide.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    room.write("noise.so", [1, 2, 3]);
    for (name, phrases) in [
        ("player.tar", ["an archive (TAR)", "Unpack"]),
        ("player.tar.gz", ["an archive (GZ)", "Unpack"]),
        ("player.docx", ["a document (DOCX)", "plain text"]),
        ("player.pdf", ["a document (PDF)", "plain text"]),
        ("player.rtf", ["a document (RTF)", "plain text"]),
        ("player.png", ["a picture (PNG)", "plain text"]),
        ("player.ipynb", ["notebook", ".py file"]),
        ("script", ["Python source", "Rename"]),
        ("wide.txt", ["Python source", "Rename"]),
        ("noise.so", ["not a shared library", "Hand in"]),
    ] {
        refuses(&room, name, &phrases);
    }
    for (extension, title) in
        [("c", "C"), ("cpp", "C++"), ("rs", "Rust"), ("go", "Go"), ("py", "Python")]
    {
        let name = format!("player_{extension}.txt");
        room.write(&name, example(&format!("solver.{extension}")));
        refuses(&room, &name, &[&format!("{title} source"), &format!("end in .{extension}.")]);
    }
    for (from, name, phrase) in [("player.zip", "a.py", "(ZIP)"), ("player.rtf", "a.c", "(RTF)")] {
        let result = room.check(name, fs::read(room.path(from)).unwrap(), "");
        has_verdict(&result, "build-error", &[phrase]);
    }
    room.write("contest.toml", contest("", "languages = [\"python\"]"));
    refuses(&room, "player_py.txt --contest contest.toml", &["Python source", "Rename"]);
    refuses(&room, "player.tar --contest contest.toml", &["an archive"]);
}

#[test]
fn a_faulty_export_is_named() {
    let room = Room::new();
    room.compile("none.so", "int solve(void) { return 0; }", "");
    refuses(&room, "none.so", &["no player", "gj_solve_v1", "gj_guesser_next_v1"]);
    refuses(&room, "none.so --role solver", &["no solver", "gj_solve_v1"]);
    room.compile("half.so", "void *gj_guesser_start_v1(void) { return 0; }", "");
    refuses(&room, "half.so", &["does not export `gj_guesser_next_v1`"]);
    room.compile("mangled.so", "struct gj_game; void gj_solve_v1(const gj_game *) {}", "-x c++");
    refuses(&room, "mangled.so", &["C++ name", "extern \"C\""]);
    room.compile("guesser.so", &example("guesser.c"), "");
    refuses(
        &room,
        "guesser.so --role solver",
        &["it is a guesser, but the problem asks for a solver"],
    );
}

#[test]
fn what_the_loader_cannot_find_is_named() {
    let room = Room::new();
    let calls_helper = c_solver("helper()").replace("void gj_", "void helper(void);\nvoid gj_");
    room.compile("undefined.so", &calls_helper, "");
    refuses(&room, "undefined.so", &["undefined symbol `helper`"]);
    room.compile("libhelper.so", "void helper(void) {}", "");
    room.compile("dependent.so", &calls_helper, "-Wl,--no-as-needed -L. -lhelper");
    refuses(&room, "dependent.so", &["depends on libhelper.so"]);
    room.write("versions", "GLIBC_2.99 { helper; };");
    room.compile(
        "future/libm.so",
        "void helper(void) {}",
        "-Wl,-soname,libm.so.6,--version-script,versions",
    );
    room.compile("newer.so", &calls_helper, "-Wl,--no-as-needed future/libm.so");
    refuses(&room, "newer.so", &["GLIBC_2.99", "newer than the judge's system"]);
}

#[test]
fn a_library_with_both_roles_needs_to_be_told_which() {
    let room = Room::new();
    room.compile("both.so", &(example("solver.c") + &example("guesser.c")), "");
    room.judge("check both.so").exits(2).says(&["--role"]);
    assert_eq!(
        figures(&room.judge("check both.so --role guesser --format json").json()),
        [100, 7, 580].map(Some)
    );
}

#[test]
fn odd_files_in_the_folder_are_load_errors_and_block_nothing() {
    let room = Room::with(&contest("", ""), &["good"]);
    room.compile("submissions/largest.so", &example("solver.c"), "");
    let grow = |name: &str, size| {
        fs::File::options()
            .create(true)
            .append(true)
            .open(room.path(name))
            .unwrap()
            .set_len(size)
            .unwrap()
    };
    grow("submissions/largest.so", 64 << 20);
    grow("submissions/larger.so", (64 << 20) + 1);
    grow("submissions/gigabyte.so", 1 << 30);
    fs::create_dir(room.path("submissions/folder.so")).unwrap();
    room.shell("mkfifo submissions/fifo.so").exits(0);
    std::os::unix::fs::symlink("good.c", room.path("submissions/link.c")).unwrap();
    std::os::unix::fs::symlink(".", room.path("submissions/linked-team")).unwrap();
    let board = room.run();
    for (id, phrase) in [
        ("larger", "64 MiB"),
        ("gigabyte", "64 MiB"),
        ("folder", "a folder"),
        ("fifo", "a FIFO"),
        ("link", "symbolic link"),
        ("linked-team", "symbolic link"),
    ] {
        has_verdict(result_of(&board, id), "load-error", &[phrase]);
    }
    for id in ["good", "largest"] {
        has_verdict(result_of(&board, id), "ok", &[]);
    }
    refuses(&room, "/dev/zero", &["a device"]);
    // A refusal must not need memory for what it refuses.
    room.shell("prlimit --as=200000000 guessjudge check submissions/gigabyte.so")
        .exits(1)
        .says(&["64 MiB"]);
    room.shell("prlimit --as=200000000 guessjudge run submissions/gigabyte.so")
        .exits(2)
        .says(&["16 MiB"]);
}
