//! How much memory the system can give, and the default limit that follows from that.

use std::fs;
use std::path::Path;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// Where the system does not tell.
const FALLBACK: u64 = 4 << 30;
/// Even a crowded machine may answer a small puzzle.
const LEAST: u64 = 64 << 20;

/// Leaves room for the rest of the system, so that we stop with a message before the kernel kills us.
pub fn default_memory() -> usize {
    let resident = free_memory().map_or(FALLBACK, |bytes| bytes / 4 * 3).max(LEAST);
    // Stacks and the allocator reserve much more address space than they touch.
    let bytes = address_space().map_or(resident, |bytes| resident.min(bytes / 2));
    usize::try_from(bytes).unwrap_or(usize::MAX)
}

/// Cached files count as free, since the kernel gives them up.
fn free_memory() -> Option<u64> {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let (mut system, me) = (System::new_with_specifics(memory).ok()?, sysinfo::get_current_pid().ok()?);
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[me]), false, nothing);
    let group = system.process(me).and_then(|me| me.cgroup_limits());
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let high = memory_high(&memberships, Path::new("/sys/fs/cgroup"));
    let (most, used) = group.map_or((None, 0), |group| (Some(group.total_memory), group.rss));
    let in_group = most.into_iter().chain(high).map(|limit| limit.saturating_sub(used));
    in_group.chain([system.available_memory()]).min()
}

/// The least `memory.high` of the process's control group and those above it, which `sysinfo` does not read. Past it
/// the kernel slows the process almost to a halt.
fn memory_high(memberships: &str, root: &Path) -> Option<u64> {
    let group = memberships.lines().find_map(|line| line.strip_prefix("0::/"))?;
    let read = |group| fs::read_to_string(root.join(group).join("memory.high")).ok()?.trim().parse().ok();
    Path::new(group).ancestors().filter_map(read).min()
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_throttle_above_the_group_counts() {
        let root = tempfile::tempdir().unwrap();
        for (group, high) in [("", "9000"), ("a", "500"), ("a/b", "700"), ("a/b/c", "max"), ("other", "1")] {
            fs::create_dir_all(root.path().join(group)).unwrap();
            fs::write(root.path().join(group).join("memory.high"), format!("{high}\n")).unwrap();
        }
        assert_eq!(memory_high("1:cpu:/other\n0::/a/b/c\n", root.path()), Some(500));
        assert_eq!(memory_high("0::/\n", root.path()), Some(9000));
        assert_eq!(memory_high("4:memory:/a\n", root.path()), None);
    }

    #[cfg(any(target_os = "linux", target_os = "macos", windows))]
    #[test]
    fn the_system_tells_what_is_free() {
        let total =
            System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()));
        assert!((1..total.unwrap().total_memory()).contains(&free_memory().unwrap()));
    }
}
