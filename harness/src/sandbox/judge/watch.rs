//! A thread that looks at the current player now and then, and kills one that is past a limit.
//! The judge can so block on a plain read, which is the cheapest way to wait for a move.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use super::census::Census;
use super::stall::waits_for_its_player;
use crate::common::cancel::Cancel;
use crate::common::sync::lock;
use crate::rules::Limits;
use crate::sandbox::procfs::{self, Task};

/// A player reports its language's start-up itself, so no more than this is believed.
const MAX_START_UP: Duration = Duration::from_millis(10);

/// How far a fork may take a process past its budget, before the watch ends it there.
const FORK_GRACE: Duration = Duration::from_millis(250);

/// What one game may use.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub cpu: Duration,
    /// CPU and sleep together.
    pub clock: Duration,
    pub memory: u64,
    /// `cpu` and `clock` are for each move, and not for all.
    pub for_each_move: bool,
    /// How many threads are a runtime's own, and not the player's.
    pub spare_threads: u64,
}

impl Budget {
    pub fn for_one_game(limits: &Limits) -> Budget {
        let Limits { time, memory, .. } = *limits;
        Budget {
            cpu: time,
            clock: time * Limits::CLOCK_FACTOR,
            memory,
            for_each_move: false,
            spare_threads: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Memory,
    Threads,
    Cpu,
    Clock,
}

/// When a program's sleep is not its own time.
#[derive(Clone, Copy)]
pub enum Excuse {
    /// While this other program does anything but wait for its streams.
    WhileAtWork(Pid),
    /// While it waits for its own streams.
    WhileItWaits,
}

/// Tells a watch when the judge begins to wait, and when it stops.
pub struct Turns(Arc<Shared>);

impl Turns {
    pub fn flip(&self) {
        self.0.turn.fetch_add(1, SeqCst);
    }
}

/// One player's account.
pub struct Meter {
    pid: Pid,
    pub budget: Budget,
    started: Instant,
    start_up: Duration,
    asleep: Duration,
    /// The time and the CPU at the last look, if the player was asleep then.
    dozing: Option<(Instant, Duration)>,
    census: Census,
    excuse: Option<Excuse>,
    /// The turn, the CPU and the clock from which the budget counts.
    renewed: (u64, Duration, Duration),
    /// The CPU of the processes that this one was forked from, up to the fork.
    inherited: Duration,
    /// The part of its CPU and of its sleep that those are billed for, or that went into forks.
    unbilled: (Duration, Duration),
    /// While it forks, the launcher whose youngest child the new process is.
    forks_under: Option<Pid>,
    /// Its CPU when it last began to fork.
    before_fork: Duration,
    pub cpu: Duration,
    pub breach: Option<Breach>,
}

impl Meter {
    fn new(pid: Pid, budget: Budget) -> Meter {
        Meter {
            pid,
            budget,
            started: Instant::now(),
            start_up: MAX_START_UP,
            asleep: Duration::ZERO,
            dozing: None,
            census: Census::new(budget.spare_threads),
            excuse: None,
            renewed: Default::default(),
            inherited: Duration::ZERO,
            unbilled: Default::default(),
            forks_under: None,
            before_fork: Duration::ZERO,
            cpu: Duration::ZERO,
            breach: None,
        }
    }

    pub fn set_start_up(&mut self, claimed: Duration) {
        self.start_up = self.start_up.min(claimed);
    }

    /// Time on the clock that was the player's own: no wait for a core or for the judge.
    pub fn clock(&self) -> Duration {
        (self.cpu + self.asleep).min(self.started.elapsed())
    }

    pub fn own_cpu(&self) -> Duration {
        self.cpu.saturating_sub(self.inherited)
    }

    /// The CPU and the clock that count against the limits over all games.
    pub fn bill(&self) -> (Duration, Duration) {
        let (cpu, asleep) = self.unbilled;
        (self.cpu.saturating_sub(cpu), self.clock().saturating_sub(cpu + asleep))
    }

    fn is_excused(&self) -> bool {
        match self.excuse {
            None => false,
            Some(Excuse::WhileItWaits) => waits_for_its_player(self.pid),
            Some(Excuse::WhileAtWork(other)) => {
                Task::of(other).is_some_and(|task| !task.exiting) && !waits_for_its_player(other)
            }
        }
    }

    pub fn read_cpu(&mut self) -> Duration {
        let all = procfs::cpu_time(self.pid).unwrap_or_default();
        self.cpu = self.inherited + all.saturating_sub(self.start_up);
        all
    }

    pub fn assess(&mut self, resident: u64, too_many_threads: bool) {
        let grace = if self.forks_under.is_some() { FORK_GRACE } else { Duration::ZERO };
        let found = if resident > self.budget.memory {
            Some(Breach::Memory)
        } else if too_many_threads {
            Some(Breach::Threads)
        } else if self.cpu > self.budget.cpu + self.renewed.1 + grace {
            Some(Breach::Cpu)
        } else {
            (self.clock() > self.budget.clock + self.renewed.2 + grace).then_some(Breach::Clock)
        };
        self.breach = if found == Some(Breach::Memory) { found } else { self.breach.or(found) };
    }
}

struct Shared {
    meter: Mutex<Option<Meter>>,
    /// Odd while the judge waits for a move.
    turn: AtomicU64,
    judge: Pid,
    cancel: Cancel,
}

pub struct Watch {
    shared: Arc<Shared>,
    /// Dropping it ends the thread.
    _stop: mpsc::Sender<()>,
}

impl Watch {
    /// The calling thread is the judge.
    pub fn start(period: Duration, cancel: Cancel) -> io::Result<Watch> {
        let judge = rustix::thread::gettid();
        let shared =
            Arc::new(Shared { meter: Mutex::new(None), turn: AtomicU64::new(0), judge, cancel });
        let (stop, stopped) = mpsc::channel();
        let watched = Arc::clone(&shared);
        thread::Builder::new().name("watch".into()).spawn(move || {
            while stopped.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                watched.look(period);
            }
        })?;
        Ok(Watch { shared, _stop: stop })
    }

    pub fn begin(&self, pid: Pid, budget: Budget) {
        *lock(&self.shared.meter) = Some(Meter::new(pid, budget));
    }

    /// Begins anew after a start that ran none of the submission's code, and took `start_up` of CPU.
    pub fn begin_after(&self, pid: Pid, budget: Budget, start_up: Duration) {
        let mut meter = Meter::new(pid, budget);
        meter.start_up = start_up;
        *lock(&self.shared.meter) = Some(meter);
    }

    pub fn set_start_up(&self, claimed: Duration) {
        if let Some(meter) = lock(&self.shared.meter).as_mut() {
            meter.set_start_up(claimed);
        }
    }

    /// False if the player is past a limit. Otherwise the process that it is about to fork is watched with it.
    pub fn allow_fork(&self, launcher: Pid) -> bool {
        let mut meter = lock(&self.shared.meter);
        let Some(meter) = meter.as_mut() else { return false };
        meter.read_cpu();
        meter.assess(0, false);
        if meter.breach.is_none() {
            (meter.forks_under, meter.before_fork) = (Some(launcher), meter.cpu);
        }
        meter.breach.is_none()
    }

    /// The fork is over. The child takes its parent's account on, and the parent's own is returned
    /// unless it has passed a limit.
    pub fn hand_over_to(&self, child: Pid) -> Option<Meter> {
        let mut parent = self.end().filter(|meter| meter.breach.is_none())?;
        parent.read_cpu();
        (parent.forks_under, parent.dozing) = (None, None);
        // A fork is this way's start of a game, and no more of it is believed than of any other.
        parent.unbilled.0 += parent.cpu.saturating_sub(parent.before_fork).min(MAX_START_UP);
        self.resume(Meter {
            started: parent.started,
            start_up: Duration::ZERO,
            asleep: parent.asleep,
            inherited: parent.cpu,
            unbilled: (parent.cpu, parent.asleep),
            cpu: parent.cpu,
            ..Meter::new(child, parent.budget)
        });
        Some(parent)
    }

    pub fn resume(&self, meter: Meter) {
        *lock(&self.shared.meter) = Some(meter);
    }

    pub fn excuse(&self, excuse: Option<Excuse>) {
        if let Some(meter) = lock(&self.shared.meter).as_mut() {
            meter.excuse = excuse;
        }
    }

    pub fn turns(&self) -> Turns {
        Turns(Arc::clone(&self.shared))
    }

    /// The player's own time, as of the last look.
    pub fn clock(&self) -> Duration {
        lock(&self.shared.meter).as_ref().map(Meter::clock).unwrap_or_default()
    }

    /// Only while `wait` runs does a sleeping player's time count.
    pub fn waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.shared.turn.fetch_add(1, SeqCst);
        let result = wait();
        self.shared.turn.fetch_add(1, SeqCst);
        result
    }

    /// After this the watch sends no signal, so the process may be reaped.
    pub fn end(&self) -> Option<Meter> {
        lock(&self.shared.meter).take()
    }
}

impl Shared {
    fn look(&self, period: Duration) {
        let mut meter = lock(&self.meter);
        let Some(meter) = meter.as_mut().filter(|meter| meter.breach.is_none()) else { return };
        let turn = self.turn.load(SeqCst);
        let mut threads = Task::threads_of(meter.pid);
        let mut cpu = meter.read_cpu();
        if let Some(child) = meter.forks_under.and_then(procfs::youngest_child)
            && child != meter.pid
        {
            let childs_cpu = procfs::cpu_time(child).unwrap_or_default();
            threads.extend(Task::threads_of(child));
            cpu += childs_cpu;
            meter.cpu += childs_cpu;
        }
        let unbroken = meter.dozing.filter(|&(_, cpu_then)| cpu_then == cpu);
        // The player falls asleep by choice if it is not runnable while the judge, which has no
        // move to read, is not runnable either. That sleep lasts until it runs.
        let has_no_move_to_wait_for = || {
            turn % 2 == 1
                && !meter.is_excused()
                && Task::of(self.judge).is_some_and(|judge| !judge.busy)
                && self.turn.load(SeqCst) == turn
        };
        let asleep = !threads.iter().any(|thread| thread.busy)
            && (unbroken.is_some() || has_no_move_to_wait_for());
        let now = Instant::now();
        if asleep {
            // A late look proves a longer sleep only if the player has not run since the last.
            meter.asleep += unbroken.map_or(period, |(then, _)| now - then);
        }
        meter.dozing = asleep.then_some((now, cpu));
        if meter.budget.for_each_move && meter.renewed.0 != turn {
            meter.renewed = (turn, meter.cpu, meter.clock());
        }
        let resident = threads.iter().map(|thread| thread.resident).max();
        let too_many_threads = meter.census.finds_too_many(&threads, meter.clock());
        meter.assess(resident.unwrap_or(0), too_many_threads);
        if meter.breach.is_some() || self.cancel.is_set() {
            let _ = kill_process(meter.pid, Signal::KILL);
        }
    }
}
