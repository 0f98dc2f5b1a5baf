/** The guide's third step: tick or type models, which are tested and then added. */

import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Badge, Notice } from "../ui/Notice";
import { Loading } from "../ui/Spinner";
import { useAttempt } from "../ui/useAttempt";
import { count, tokens } from "./format";
import { reload, servedBy, siteModels } from "./state";
import type { Offer, Provider, SiteModel, Trial } from "./types";

export type Added = { labels: string[]; trial?: Trial };
type Props = { provider: Provider; offers?: Offer[]; onAdded: (added: Added) => void };
type Choice = Pick<Offer, "name"> & Partial<Offer>;

export function ChooseModels({ provider, offers: known, onAdded }: Props) {
  const [offers, setOffers] = useState(known);
  const { error, run } = useAttempt();
  const load = () =>
    run(async () => setOffers(await api.all(`site/providers/${provider.id}/offers/`)));
  useEffect(() => void (offers || load()), []);

  if (offers) return <Chooser provider={provider} offers={offers} onAdded={onAdded} />;
  if (!error) return <Loading label={`Asking ${provider.name} for its models…`} />;
  return (
    <Notice
      tone="error"
      actions={
        <Button small onClick={load}>
          Try again
        </Button>
      }
    >
      {error}
    </Notice>
  );
}

async function testAndAdd(provider: Provider, { name, label, window }: Choice) {
  const trial = await api.post<Trial>(`site/providers/${provider.id}/test/`, { model: name });
  // A model that gains a fallback keeps the label and window that it has.
  const exists = siteModels.value.some((model) => model.name === name);
  const settings = exists ? {} : { label, window: trial.window ?? window };
  const model = await api.post<SiteModel>("site/models/", {
    provider: provider.id,
    name,
    ...settings,
  });
  await reload();
  return { label: model.label, trial };
}

function Chooser({ provider, offers, onAdded }: Required<Props>) {
  const [query, setQuery] = useState("");
  const [ticked, setTicked] = useState<Choice[]>(offers.length === 1 ? offers : []);
  const [testing, setTesting] = useState("");
  const { busy, error, onSubmit } = useAttempt();

  const typed = query.trim();
  const served = servedBy(provider).flatMap(({ routes }) =>
    routes.filter((r) => r.provider === provider.id),
  );
  const isAdded = ({ name }: Choice) => served.some((route) => route.name === name);
  const isTicked = ({ name }: Choice) => ticked.some((choice) => choice.name === name);
  const wanted = offers.length ? ticked : typed ? [{ name: typed }] : [];
  const chosen = wanted.filter((choice) => !isAdded(choice));
  const toggle = (choice: Choice) =>
    setTicked(
      isTicked(choice) ? ticked.filter(({ name }) => name !== choice.name) : [...ticked, choice],
    );

  async function add() {
    const results = [];
    for (const choice of chosen) {
      setTesting(choice.label ?? choice.name);
      results.push(await testAndAdd(provider, choice));
    }
    onAdded({ labels: results.map(({ label }) => label), trial: results[0]?.trial });
  }

  return (
    <form class="card guide-form" onSubmit={onSubmit(add)}>
      <TextField
        label={offers.length ? "Search, or type a model id" : "Model id"}
        hint={offers.length ? "" : `${provider.name} lists no models, so type its id for one.`}
        value={query}
        onValue={setQuery}
        autofocus
        autocomplete="off"
        spellcheck={false}
      />
      {offers.length > 0 && (
        <fieldset class="guide-offers" aria-label="Models" disabled={busy}>
          {matching([...offers, ...ticked], typed).map((choice) => (
            <OfferRow
              key={choice.name}
              choice={choice}
              added={isAdded(choice)}
              ticked={isTicked(choice)}
              onToggle={() => toggle(choice)}
            />
          ))}
        </fieldset>
      )}
      {error && (
        <Notice tone="error">
          <strong>{testing} was not added.</strong> {error}
        </Notice>
      )}
      <Button type="submit" variant="primary" busy={busy} disabled={!chosen.length}>
        <span class="truncate">
          {busy
            ? `Testing ${testing}…`
            : `Test and add ${chosen.length > 1 ? count(chosen.length, "model") : ""}`}
        </span>
      </Button>
    </form>
  );
}

/** The choices that match, each once, and then the words themselves as a model's id. */
function matching(choices: Choice[], words: string): Choice[] {
  const matches = ({ name, label = "" }: Choice) =>
    `${name} ${label}`.toLowerCase().includes(words.toLowerCase());
  const found = [...choices.filter(matches), ...(/^\S+$/.test(words) ? [{ name: words }] : [])];
  return found.filter(
    (choice, index) => found.findIndex(({ name }) => name === choice.name) === index,
  );
}

type RowProps = { choice: Choice; added: boolean; ticked: boolean; onToggle: () => void };

function OfferRow({
  choice: { name, label, window, reported },
  added,
  ticked,
  onToggle,
}: RowProps) {
  const exists = siteModels.value.some((model) => model.name === name);
  return (
    <label>
      <input type="checkbox" checked={added || ticked} disabled={added} onChange={onToggle} />
      <span class="models-text">
        <strong>{label ?? `Use the id “${name}”`}</strong>
        {label && label !== name && <small>{name}</small>}
      </span>
      {exists ? (
        <Badge>{added ? "Added" : "As a fallback"}</Badge>
      ) : (
        reported && window && <small class="muted">{tokens(window)}</small>
      )}
    </label>
  );
}
