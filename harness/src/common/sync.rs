use std::sync::{Mutex, MutexGuard, PoisonError};

/// No lock here guards data that a panic could leave half-changed, so poisoning is ignored.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
