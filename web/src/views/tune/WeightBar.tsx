import { NumberInput } from "../../components/fields";
import { t } from "../../i18n/messages";
import { formatNumber } from "../../i18n/numbers";

const MAX_WEIGHT = 1000;

interface Props {
  name: string;
  weight: number;
  axisMax: number;
  /** Without it the bar is read-only. */
  onChange?(weight: number): void;
}

export function WeightBar({ name, weight, axisMax, onChange }: Props) {
  return (
    <li class={weight === 0 ? "dropped" : undefined} style={{ "--weight": weight / axisMax }}>
      <span class="weight-name" title={name}>
        {name}
      </span>
      {onChange ? (
        <>
          <input
            type="range"
            class="weight-track"
            aria-label={t("tuning.weight_slider", { column: name })}
            tabIndex={-1}
            min={0}
            max={axisMax}
            step={0.01}
            value={weight}
            onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
          />
          <NumberInput
            aria-label={t("tuning.weight_of", { column: name })}
            value={weight}
            min={0}
            max={MAX_WEIGHT}
            step="any"
            onChange={onChange}
          />
        </>
      ) : (
        <>
          <span class="weight-track" />
          <span class="weight-value">{formatNumber(weight)}</span>
        </>
      )}
    </li>
  );
}
