use std::io::{BufRead, Write};
pub fn serve_debugger(_: impl BufRead + Send + 'static, _: impl Write) -> bool {
    false
}
pub fn serve_language(_: impl BufRead + Send + 'static, _: impl Write) -> bool {
    false
}
