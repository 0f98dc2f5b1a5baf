/** Settings, Profile: the person's name, password and preferences. */

import { useState } from "preact/hooks";
import { ApiError, api } from "../api/client";
import type { Me } from "../api/types";
import { browserTimeZone, me } from "../session";
import { setTheme, theme } from "../theme";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { optimistically } from "../ui/optimistic";
import { Page } from "../ui/Page";
import { toast } from "../ui/Toasts";
import { FormDialog } from "./dialogs";
import { NameRow, Row, Rows, Section, Select, SwitchRow } from "./parts";

const ZONES = ["UTC", ...Intl.supportedValuesOf("timeZone")];

function prefer(change: Partial<Me>): void {
  void optimistically(me, me.value && { ...me.value, ...change }, () => api.patch("me/", change));
}

async function rename(name: string): Promise<void> {
  me.value = await api.patch<Me>("me/", { name });
}

export default function ProfilePage() {
  const [changing, setChanging] = useState(false);
  if (!me.value) return null;
  const { name, email, time_zone, time_zone_chosen, show_tokens, enter_steers } = me.value;
  const chosen = (time_zone_chosen && time_zone) || "";
  return (
    <Page title="Profile" description="These go with you to every workspace.">
      <Section title="Account">
        <Rows>
          <NameRow hint="What others and the agent call you." name={name} save={rename} />
          <Row title="Email" hint={`${email}. Only a site admin can change it.`} />
          <Row title="Password" hint="Changing it signs out your other browsers.">
            <Button aria-label="Change password" onClick={() => setChanging(true)}>
              Change
            </Button>
          </Row>
        </Rows>
      </Section>
      <Section title="Preferences">
        <Rows>
          <Row title="Theme" hint="For this browser.">
            <Select label="Theme" value={theme.value} onValue={setTheme}>
              <option value="system">System</option>
              <option value="light">Light</option>
              <option value="dark">Dark</option>
            </Select>
          </Row>
          <Row title="Time zone" hint="The agent is told the time of your messages in it.">
            <Select
              label="Time zone"
              value={chosen}
              onValue={(zone) =>
                prefer({ time_zone: zone || browserTimeZone, time_zone_chosen: !!zone })
              }
            >
              <option value="">Automatic ({browserTimeZone})</option>
              {[...new Set([...ZONES, chosen || "UTC"])].map((zone) => (
                <option key={zone} value={zone}>
                  {zone.replaceAll("_", " ")}
                </option>
              ))}
            </Select>
          </Row>
          <SwitchRow
            title="Show tokens"
            hint="Counts and cost under each reply."
            on={show_tokens}
            onFlip={(show_tokens) => prefer({ show_tokens })}
          />
          <SwitchRow
            title="Enter steers a turn"
            hint="Instead of adding the message to Up next."
            on={enter_steers}
            onFlip={(enter_steers) => prefer({ enter_steers })}
          />
        </Rows>
      </Section>
      {changing && <PasswordDialog email={email} onClose={() => setChanging(false)} />}
    </Page>
  );
}

function PasswordDialog({ email, onClose }: { email: string; onClose: () => void }) {
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  const [again, setAgain] = useState("");
  async function submit(): Promise<void> {
    if (again !== password) throw new ApiError("invalid", "The new passwords differ.", 400);
    await api.post("me/password/", { current, password });
    toast("Password changed");
  }
  const field = { type: "password", required: true, autocomplete: "new-password" } as const;
  return (
    <FormDialog title="Change your password" verb="Change" submit={submit} onClose={onClose}>
      <input type="email" autocomplete="username" value={email} hidden />
      <TextField
        {...field}
        label="Current password"
        autocomplete="current-password"
        value={current}
        onValue={setCurrent}
      />
      <TextField
        {...field}
        label="New password"
        hint="At least 8 characters."
        value={password}
        onValue={setPassword}
      />
      <TextField {...field} label="New password again" value={again} onValue={setAgain} />
    </FormDialog>
  );
}
