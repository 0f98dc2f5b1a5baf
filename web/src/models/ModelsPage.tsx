/** Settings, Models. While there is no model, it is the guide to adding the first. */

import { Plus } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Loading } from "../ui/Spinner";
import { useAttempt } from "../ui/useAttempt";
import { Guide } from "./Guide";
import { Levels } from "./Levels";
import { LocalCard } from "./LocalCard";
import { ModelList } from "./ModelList";
import { ProviderList } from "./ProviderList";
import { local, reload, siteModels } from "./state";
import type { Provider } from "./types";
import "./models.css";

export default function ModelsPage() {
  const [loaded, setLoaded] = useState(false);
  const { error, run } = useAttempt();
  const load = () => run(() => reload().then(() => setLoaded(true)));
  useEffect(() => void load(), []);

  if (loaded) return <Models />;
  if (!error) return <Loading />;
  return (
    <Page title="Models">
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
    </Page>
  );
}

function Models() {
  const [guide, setGuide] = useState<{ provider?: Provider } | null>(null);
  const empty = !siteModels.value.length;
  // The guide must outlast the first model, to show its last step.
  if (empty && !guide) setGuide({});
  if (empty || guide) return <Guide from={guide?.provider} onClose={() => setGuide(null)} />;

  return (
    <Page
      title="Models"
      description="What people here can chat with."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setGuide({})}>
          Add models
        </Button>
      }
    >
      <ModelList />
      <ProviderList onAddModels={(provider) => setGuide({ provider })} />
      <Levels />
      {local.value?.current && (
        <section class="models-section">
          <h2>On this server</h2>
          <LocalCard />
        </section>
      )}
    </Page>
  );
}
