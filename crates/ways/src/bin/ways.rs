//! The `ways` program. All of it is in the library, so that the Python package can install the same command.

#[global_allocator]
static ALLOCATOR: ways::Allocator = ways::Allocator;

fn main() {
    ways::command_line(std::env::args_os().collect())
}
