/** Sets the threshold from misclassification costs, a recall, or a number of cases. */
import { useState } from "preact/hooks";
import { NumberField, SelectField } from "../../components/fields";
import type { RankingSummary, ThresholdChoice, ThresholdRequirement } from "../../generated/types";
import { formatMessage, t, translateName } from "../../i18n/messages";
import { formatPercent } from "../../i18n/numbers";
import { runTask } from "../../rpc/task";
import { effectiveSettings, experimentConfig } from "../../state/results";
import { selectThreshold } from "./queries";

type Kind = ThresholdRequirement["kind"];
type Field = Exclude<keyof ThresholdRequirement, "kind">;

const FIELDS: Record<Kind, Field[]> = {
  costs: ["false_negative_cost", "false_positive_cost"],
  recall: ["recall_percent"],
  capacity: ["capacity"],
};
const MAX_COST = 1e12;

export function ThresholdForm({ ranking }: { ranking: RankingSummary }) {
  const tested = ranking.n_positive + ranking.n_negative;
  const [requirement, setRequirement] = useState<ThresholdRequirement>({
    kind: "costs",
    false_negative_cost: Math.max(1, Math.round(ranking.n_negative / ranking.n_positive)),
    false_positive_cost: 1,
    recall_percent: 80,
    capacity: Math.ceil(ranking.top_fraction * tested),
  });
  const [choice, setChoice] = useState<ThresholdChoice & { ranking: RankingSummary }>();
  const changeRequirement = (change: Partial<ThresholdRequirement>) => {
    setRequirement({ ...requirement, ...change });
    setChoice(undefined);
  };

  async function applyRequirement(event: Event): Promise<void> {
    event.preventDefault();
    const config = experimentConfig.peek();
    if (!config) return;
    const title = { code: "page.working", values: {} };
    const reply = await runTask(title, "threshold.find_threshold", { config, requirement });
    if (!reply) return;
    selectThreshold(reply.threshold);
    setChoice({ ...reply, ranking });
  }

  const isCurrent = choice?.ranking === ranking && choice.threshold === effectiveSettings.value?.threshold;
  return (
    <details class="test-details">
      <summary>{t("ranking.set_from")}</summary>
      <form class="threshold-form" onSubmit={applyRequirement}>
        <SelectField
          label={t("ranking.requirement")}
          value={requirement.kind}
          options={(Object.keys(FIELDS) as Kind[]).map((kind) => [kind, t(`ranking.kind_${kind}`)])}
          onChange={(kind) => changeRequirement({ kind })}
        />
        {FIELDS[requirement.kind].map((field) => (
          <NumberField
            key={field}
            label={t(`ranking.field_${field}`, { label: translateName(ranking.label), tested })}
            value={requirement[field]}
            min={0}
            max={field === "recall_percent" ? 100 : field === "capacity" ? tested : MAX_COST}
            step={field === "capacity" ? 1 : "any"}
            onChange={(value) => changeRequirement({ [field]: value })}
          />
        ))}
        <button type="submit">{t("ranking.set_threshold")}</button>
        <p role="status" class="small-print" data-testid="threshold-outcome">
          {isCurrent &&
            `${t("ranking.threshold_set", { threshold: formatPercent(choice.threshold) })} ${formatMessage(choice.outcome)}`}
        </p>
      </form>
    </details>
  );
}
