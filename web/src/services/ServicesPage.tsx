/** Settings, Search and images: the outside services that the agent may use. */

import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { Loaded, useLoad } from "../panel/useLoad";
import { SwitchRow } from "../settings/parts";
import { Page } from "../ui/Page";
import { ImagesDialog } from "./ImagesDialog";
import { SearchDialog } from "./SearchDialog";
import { Service } from "./Service";

type Services = Schemas["Services"];

export default function ServicesPage() {
  const load = useLoad(() => api.get<Services>("site/services/"), []);
  return (
    <Page
      title="Search and images"
      description="Once a service is set up here, the agent can use it in every workspace."
    >
      <Loaded load={load}>{(services) => <Both {...services} />}</Loaded>
    </Page>
  );
}

function Both(loaded: Services) {
  const search = useSignal(loaded.search);
  const images = useSignal(loaded.images);
  const [editing, setEditing] = useState<keyof Services | null>(null);
  const close = () => setEditing(null);
  return (
    <>
      <Service
        title="Web search"
        path="site/services/search/"
        saved={search}
        name={search.value?.api === "tavily" ? "Tavily" : "SearXNG"}
        about="The agent searches, reads pages and cites its sources. Its queries go to the service."
        testsItself
        onEdit={() => setEditing("search")}
      >
        {(service, change) => (
          <SwitchRow
            title="Read pages"
            hint="Any public page, whatever a workspace's allow-list says. In Ask mode, an address that is not from a search or a message needs approval."
            on={service.reads_pages}
            onFlip={(reads_pages) => change({ reads_pages })}
          />
        )}
      </Service>
      <Service
        title="Image generation"
        path="site/services/images/"
        saved={images}
        name={images.value?.model ?? ""}
        about="Through OpenAI's Images API. Images become artifacts and count towards usage. A test makes one cheap image, which is billed."
        onEdit={() => setEditing("images")}
      />
      {editing === "search" && <SearchDialog saved={search} onClose={close} />}
      {editing === "images" && <ImagesDialog saved={images} onClose={close} />}
    </>
  );
}
