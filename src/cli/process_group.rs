use std::io;
use std::process::{Child, Command};

#[cfg(unix)]
use rustix::process::{self, Pid, Signal, WaitOptions};

/// A child process, which is ended when this is dropped. On Unix so is its process group, and on Linux all
/// else that it has started.
pub struct ProcessGroup {
    pub child: Child,
    /// The children that this process had before, as it may when a shell has replaced itself with it.
    #[cfg(unix)]
    others: Vec<Pid>,
}

#[cfg(unix)]
impl ProcessGroup {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        // What leaves the group and outlives its parent then becomes a child of this process.
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
        let others = children();
        Ok(Self {
            child: std::os::unix::process::CommandExt::process_group(command, 0).spawn()?,
            others,
        })
    }
}

#[cfg(not(unix))]
impl ProcessGroup {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: command.spawn()? })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        #[cfg(unix)]
        let _ = process::kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.kill().and_then(|()| self.child.wait());
        #[cfg(unix)]
        while let Some(orphan) = children().into_iter().find(|it| !self.others.contains(it))
            && process::kill_process(orphan, Signal::KILL).is_ok()
            && process::waitpid(Some(orphan), WaitOptions::empty()).is_ok()
        {}
    }
}

/// Only Linux lists them.
#[cfg(unix)]
fn children() -> Vec<Pid> {
    let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|it| std::fs::read_to_string(it.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|it| Pid::from_raw(it.parse().ok()?)).collect()
}
