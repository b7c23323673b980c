//! Runs a Java program, in a virtual machine inside the player's own process.
//!
//! The machine is a library, which the launcher has loaded. So a Java player needs no `execve`, and
//! has the same walls as any other. `Launch.java` is the other half of this file.

use std::ffi::{CStr, CString, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;
use std::{io, mem, ptr, thread};

use jni_sys::{
    JNI_OK, JNI_VERSION_1_8, JNIEnv, JNINativeMethod, JavaVM, JavaVMInitArgs, JavaVMOption,
    jboolean, jclass, jint, jstring, jvalue,
};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};

use super::frames;
use crate::sandbox::protocol::channel::tag;
use crate::sandbox::protocol::setup::{JVM_MARK, JvmSetup};

type Create = unsafe extern "C" fn(*mut *mut JavaVM, *mut *mut JNIEnv, *mut JavaVMInitArgs) -> jint;

static CREATE: OnceLock<Create> = OnceLock::new();

/// Runs in the launcher. It loads the machine's code, and starts nothing.
pub fn preload(jvm: &JvmSetup) -> io::Result<()> {
    // SAFETY: the library is the JDK's own, is never unloaded, and has this function's type.
    unsafe {
        let library =
            Library::open(Some(&jvm.library), RTLD_NOW | RTLD_GLOBAL).map_err(io::Error::other)?;
        let create = *library.get::<Create>(c"JNI_CreateJavaVM").map_err(io::Error::other)?;
        CREATE.get_or_init(|| create);
        mem::forget(library);
    }
    Ok(())
}

/// `classes` is the file that `Compile.java` wrote.
pub fn play(jvm: &JvmSetup, classes: &Path) -> ! {
    // The machine cannot guard the stack of a process's first thread.
    let status = thread::scope(|scope| {
        let main =
            thread::Builder::new().stack_size(jvm.stack).spawn_scoped(scope, || run(jvm, classes));
        main.ok()?.join().ok()?
    });
    // SAFETY: takes no pointers.
    unsafe { libc::_exit(status.unwrap_or(1)) }
}

/// `None` if the machine does not start. It has then said why on stderr.
fn run(jvm: &JvmSetup, classes: &Path) -> Option<jint> {
    let texts: Vec<CString> =
        jvm.options.iter().filter_map(|option| CString::new(&**option).ok()).collect();
    let option = |text: &CString| JavaVMOption {
        optionString: text.as_ptr().cast_mut(),
        extraInfo: ptr::null_mut(),
    };
    let mut options: Vec<JavaVMOption> = texts.iter().map(option).collect();
    let mut arguments = JavaVMInitArgs {
        version: JNI_VERSION_1_8,
        nOptions: options.len() as jint,
        options: options.as_mut_ptr(),
        ignoreUnrecognized: true,
    };
    let path = CString::new(classes.as_os_str().as_bytes()).ok()?;
    let (mut machine, mut env) = (ptr::null_mut(), ptr::null_mut());
    mark_new_threads(libc::SIG_BLOCK);
    // SAFETY: the calls are JNI's, with the names and types that `Launch.java` declares.
    unsafe {
        if CREATE.get()?(&raw mut machine, &raw mut env, &raw mut arguments) != JNI_OK {
            return None;
        }
        let jni = &(**env).v1_2;
        let went_well = || {
            let failed = (jni.ExceptionCheck)(env);
            (jni.ExceptionDescribe)(env);
            (!failed).then_some(())
        };
        let launch = (jni.FindClass)(env, c"guessjudge/Launch".as_ptr());
        went_well()?;
        let native = JNINativeMethod {
            name: c"tell".as_ptr().cast_mut(),
            signature: c"(ZLjava/lang/String;)V".as_ptr().cast_mut(),
            fnPtr: tell as *mut c_void,
        };
        (jni.RegisterNatives)(env, launch, &raw const native, 1);
        let method = |name: &CStr, signature: &CStr| {
            (jni.GetStaticMethodID)(env, launch, name.as_ptr(), signature.as_ptr())
        };
        let file = jvalue { l: (jni.NewStringUTF)(env, path.as_ptr()) };
        (jni.CallStaticVoidMethodA)(
            env,
            launch,
            method(c"read", c"(Ljava/lang/String;)V"),
            &raw const file,
        );
        went_well()?;
        mark_new_threads(libc::SIG_UNBLOCK);
        // The machine ignores this signal, but the limit on output must stop the player.
        libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
        // None of the submission's code has run yet, so the judge believes this frame.
        frames::ready();
        let status = (jni.CallStaticIntMethodA)(env, launch, method(c"run", c"()I"), ptr::null());
        went_well()?;
        if status == 0 {
            // This waits for the program's other threads, and runs its shutdown hooks.
            ((**machine).v1_1.DestroyJavaVM)(machine);
        }
        Some(status)
    }
}

/// A thread inherits the mask of the one that starts it.
fn mark_new_threads(how: c_int) {
    // SAFETY: a set of zeros is a valid, empty one.
    unsafe {
        let mut signals = mem::zeroed();
        libc::sigaddset(&raw mut signals, JVM_MARK);
        libc::pthread_sigmask(how, &raw const signals, ptr::null_mut());
    }
}

/// Tells the judge of an exception that nothing caught.
unsafe extern "system" fn tell(env: *mut JNIEnv, _: jclass, is_memory: jboolean, message: jstring) {
    // SAFETY: the machine passes its environment and a string, whose bytes are then a C string.
    unsafe {
        let text = ((**env).v1_2.GetStringUTFChars)(env, message, ptr::null_mut());
        if !text.is_null() {
            let tag = if is_memory { tag::OUT_OF_MEMORY } else { tag::CRASHED };
            frames::send(tag, CStr::from_ptr(text).to_bytes());
        }
    }
}
