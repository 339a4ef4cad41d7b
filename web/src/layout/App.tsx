import "./shell.css";
import "./header.css";
import "./headlines.css";
import { AboutButton } from "../about/AboutButton";
import { OfflineStatus } from "../about/OfflineStatus";
import { CaseForm } from "../controls/CaseForm";
import { KControl } from "../controls/KControl";
import { SettingsForm } from "../controls/SettingsForm";
import { ThresholdControl } from "../controls/ThresholdControl";
import { t } from "../i18n/messages";
import { DrawingCard } from "../images/DrawingCard";
import { imageShape } from "../images/imageShape";
import { LessonPanel } from "../lessons/LessonPanel";
import { PythonButton } from "../report/PythonButton";
import { PrintButton } from "../report/print";
import { Report } from "../report/Report";
import { loadProgress, startupError } from "../rpc/scheduler";
import { isAwaitingTarget } from "../state/results";
import { isHidden, state } from "../state/store";
import { isTooLargeToStore } from "../state/tabStorage";
import { Banners } from "./Banners";
import { DropZone } from "./DropZone";
import { ErrorCard } from "./ErrorCard";
import { Header } from "./Header";
import { PredictionCard } from "./PredictionCard";
import { StartupScreen } from "./StartupScreen";
import { TaskSentence } from "./TaskSentence";
import { CurrentView, ViewTabs } from "./views";

function StorageStatus() {
  return isTooLargeToStore(state.value) ? <p class="small-print">{t("page.too_large_to_keep")}</p> : null;
}

export function App() {
  const starting = loadProgress.value !== null || startupError.value !== null;
  return (
    <>
      <Header />
      <main class="workspace" data-awaiting-target={isAwaitingTarget.value}>
        <Banners />
        <div class="headlines">
          <PredictionCard />
          <ErrorCard />
        </div>
        <div class="sidebar">
          {!isHidden("case") && imageShape.value && <DrawingCard />}
          {!isHidden("k") && <KControl />}
          {!isHidden("settings") && <ThresholdControl />}
          {!isHidden("settings") && <SettingsForm />}
          {!isHidden("case") && !imageShape.value && <CaseForm />}
        </div>
        <div class="tab-row">
          <ViewTabs />
          <TaskSentence />
        </div>
        <div class="stage">
          {!starting && <LessonPanel />}
          {starting ? <StartupScreen /> : !isAwaitingTarget.value && <CurrentView />}
        </div>
      </main>
      <footer class="footer">
        <PythonButton />
        <PrintButton />
        <AboutButton />
        <OfflineStatus />
        <StorageStatus />
      </footer>
      <Report />
      {!isHidden("data") && <DropZone />}
    </>
  );
}
