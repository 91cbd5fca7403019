//! The `ways` program. All of it is in the library, so that the Python package can install the same command.

#[global_allocator]
static ALLOCATOR: ways::Allocator = ways::Allocator { when_refused: ways::Allocator::end_process };

fn main() {
    let mut words = std::env::args_os();
    ways::command_line(words.next().as_slice(), &Vec::from_iter(words))
}
