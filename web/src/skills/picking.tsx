/** Offers the open workspace's skills in the palette, and in the composer's menu. */

import { useEffect } from "preact/hooks";
import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { keepFocus } from "../chat/Composer";
import { type Command, skillsByWorkspace, skillsHere } from "../chat/slash/commands";
import type { Conversation } from "../conversation/conversation";
import { workspace } from "../conversation/open";
import { MenuGroup, MenuItem } from "../ui/Menu";
import { Loading } from "../ui/Spinner";
import { useAttempt } from "../ui/useAttempt";
import "./skills.css";

export type Skill = Schemas["Skill"];

export const skillsPath = () => `workspaces/${workspace.value?.id}/skills/`;

function asCommand({ name, description }: Skill): Command {
  return {
    name,
    summary: description,
    keywords: name.split("-"),
    skill: true,
    run({ skills }) {
      skills.value = [...new Set([...skills.value, name])];
    },
  };
}

export async function refreshSkills(): Promise<void> {
  const id = workspace.value?.id;
  if (!id) return;
  const enabled = (await api.all<Skill>(skillsPath())).filter((each) => each.enabled);
  skillsByWorkspace.value = { ...skillsByWorkspace.value, [id]: enabled.map(asCommand) };
}

export default function SkillItems({ conversation }: { conversation: Conversation }) {
  const { error, run } = useAttempt();
  useEffect(() => void run(refreshSkills), []);
  const [offered, picked] = [skillsHere(), conversation.skills];
  if (!offered) return error ? <MenuItem>{error}</MenuItem> : <Loading />;
  const flip = (skill: Command) => {
    if (!picked.value.includes(skill.name)) skill.run(conversation, "");
    else picked.value = picked.value.filter((name) => name !== skill.name);
    keepFocus();
  };
  return (
    <div class="skill-items">
      {offered.length > 0 && (
        <MenuGroup label="Skills for this message">
          {offered.map((skill) => (
            <MenuItem
              key={skill.name}
              toggle
              checked={picked.value.includes(skill.name)}
              hint={skill.summary}
              onSelect={() => flip(skill)}
            >
              {skill.name}
            </MenuItem>
          ))}
        </MenuGroup>
      )}
      <MenuGroup>
        <MenuItem href="/settings/skills">Manage skills</MenuItem>
      </MenuGroup>
    </div>
  );
}
