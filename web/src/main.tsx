/** Starts the app. */

import "./styles/base.css";
import "./ui/ui.css";
