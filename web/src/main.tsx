import "./styles/theme.css";
import "./styles/base.css";
import "./styles/components.css";
import "./styles/virtualTable.css";
import { render } from "preact";
import { App } from "./layout/App";
import { startFocusRecovery } from "./layout/focusRecovery";
import { startReportPrefetch } from "./report/prefetch";
import { startWorker } from "./rpc/scheduler";
import { Notices } from "./share/Notices";
import { trackDatasets } from "./state/datasets";
import { syncRootAttributes } from "./state/rootAttributes";
import { startUndoHistory } from "./state/undoHistory";
import { syncStateWithUrl } from "./state/url";

startWorker();
syncStateWithUrl();
trackDatasets();
startUndoHistory();
startReportPrefetch();
syncRootAttributes();

const container = document.getElementById("app") as HTMLElement;
container.replaceChildren();
startFocusRecovery(container);
render(
  <>
    <App />
    <Notices />
  </>,
  container,
);
