// One process, so that all the scenarios share a browser.

import "./page/editing";
import "./page/running";
import "./page/keeping";
