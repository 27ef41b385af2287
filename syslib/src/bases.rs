//! The library in bases 3 to 7. It takes the place of every file but the kernels.

use crate::routines::routine;
use crate::{BundledRoutine, spot, twospot};
use schrodie_runtime::Digits;

/// The routines that base 2 does not have. Each base has only some of them.
pub const ROUTINES: &[BundledRoutine] = &[
    routine("1200", &[spot(1)], &[spot(2), spot(3)]),
    routine("1210", &[spot(1)], &[spot(2), spot(3)]),
    routine("1700", &[twospot(1)], &[twospot(2), spot(1)]),
    routine("1710", &[twospot(1)], &[twospot(2), spot(1)]),
    routine("1720", &[twospot(1), spot(1)], &[twospot(2), spot(2)]),
];

/// The name and the text of each file.
pub fn files(base: u8) -> Vec<(&'static str, String)> {
    let [narrow, wide] = [Digits::narrow(base), Digits::wide(base)].map(Digits::range);
    let ranges = format!(
        "(RANGES) DO NOTE ::40 = the narrow range, ::41 = the wide range, and ::42 = the base.
        DO ::40 <- ####{narrow}
        DO ::41 <- ####{wide}
        DO ::42 <- #{base}
        PLEASE RESUME #1\n"
    );
    let mut files = vec![
        ("syslib/ranges.schrodie", ranges),
        ("syslib/bases.schrodie", include_str!("../bases.schrodie").into()),
        ("syslib/kernels.schrodie", include_str!("../kernels.schrodie").into()),
    ];
    files.extend(match base {
        4 | 6 => {
            Some(("syslib/bases-even.schrodie", include_str!("../bases-even.schrodie").into()))
        }
        5 | 7 => Some(("syslib/bases-odd.schrodie", include_str!("../bases-odd.schrodie").into())),
        _ => None,
    });
    files
}
