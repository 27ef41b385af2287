// One process, so that all the scenarios share a browser.

import "./page/editing";
import "./page/running";
import "./page/keeping";
import "./page/deleting";
import "./page/disk";
import "./page/welcome";
import "./page/truth";
import "./page/decompiled";
