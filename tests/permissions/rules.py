"""Who may use each endpoint. One that is missing here fails the test.

The creator is an ordinary member who made everything. `removed` is that same person, once removed.
The outsider and the site admin are in other workspaces, and the first owns theirs.
In a route, `*` stands for an id.
"""

from dataclasses import dataclass, field, replace

MEMBERS = {"creator", "teammate", "admin"}
SIGNED_IN = MEMBERS | {"outsider", "removed", "site_admin"}


@dataclass(frozen=True)
class Rule:
    """`allowed` and `told` are for a private conversation or project; `opened` adds to the first.

    Those who are `told` get 403, and everyone else who is refused gets 404.
    """

    allowed: set
    opened: set = field(default_factory=set)
    told: set = field(default_factory=set)
    told_if_open: set = field(default_factory=set)
    lists: bool = False  # Whoever is refused gets an answer that has nothing of theirs in it.

    def allows(self, who, is_open):
        return who in self.allowed or (is_open and who in self.opened)

    def refusals(self, who, is_open):
        if who == "anonymous":
            return [401]
        if self.lists:
            return [200, 404]
        return [403 if who in self.told or (is_open and who in self.told_if_open) else 404]


ANYONE = Rule(SIGNED_IN | {"anonymous"})
OWN_ACCOUNT = Rule(SIGNED_IN)
SITE_ADMIN = Rule({"site_admin"}, told=SIGNED_IN)
MEMBER = Rule(MEMBERS)
MANAGER = Rule({"admin"}, told=MEMBERS)
READER = Rule({"creator"}, opened=MEMBERS)
READERS_LIST = Rule({"creator"}, opened=MEMBERS, lists=True)
CREATOR = Rule({"creator"}, told_if_open=MEMBERS)
CREATOR_OR_MANAGER = Rule({"creator"}, opened={"admin"}, told_if_open=MEMBERS)
PERSONAL = Rule({"creator"})
PERSONAL_LIST = Rule({"creator"}, lists=True)
ACCOUNTS = Rule({"creator", "removed"})
ACCOUNTS_LIST = Rule({"creator", "removed"}, lists=True)

SANDBOX_FILES = """
    GET files/ files/info/ files/content/ files/preview/ files/archive/
    GET,PUT files/text/
    PUT,POST,DELETE files/uploads/*/
"""


def _under(prefix, lines):
    rows = (line.split() for line in lines.strip().splitlines())
    return "\n".join(" ".join([row[0], *(prefix + route for route in row[1:])]) for row in rows)


TABLE = [
    (ANYONE, "GET schema/ docs/"),
    (ANYONE, "POST invitations/accept/"),
    (OWN_ACCOUNT, "GET sandbox/ models/ folders/"),
    (Rule(SIGNED_IN - {"removed"}), "GET shares/*/snapshot/"),  # It ends when its maker leaves.
    (Rule({"admin", "outsider", "site_admin"}, told=SIGNED_IN), "POST workspaces/"),
    (OWN_ACCOUNT, "GET,PATCH me/"),
    (OWN_ACCOUNT, "POST me/password/"),
    (MEMBER, "POST tokens/"),  # Of the workspace that it names.
    (ACCOUNTS_LIST, "GET tokens/ shares/"),
    (ACCOUNTS, "DELETE tokens/*/"),
    (Rule(MEMBERS, lists=True), "GET workspaces/"),
    (MEMBER, "POST conversations/ projects/ files/ imports/ archived/purge/"),
    (MEMBER, _under("workspaces/*/", "GET members/ allowed-hosts/ network-presets/")),
    (MANAGER, "PATCH workspaces/*/"),
    (MANAGER, _under("workspaces/*/", "GET,POST service-tokens/\nDELETE service-tokens/*/")),
    (MEMBER, _under("workspaces/*/", "GET skills/ skills/*/ skills/*/download/")),
    (MANAGER, _under("workspaces/*/", "POST skills/ skills/upload/\nPATCH,DELETE skills/*/")),
    (
        MANAGER,
        _under(
            "workspaces/*/",
            """
            GET,POST invitations/
            PATCH members/*/ network-presets/*/
            POST allowed-hosts/
            DELETE members/*/ allowed-hosts/*/ invitations/*/
            """,
        ),
    ),
    (MEMBER, _under("workspaces/*/connectors/*/", "GET tools/\nPOST check/ sign-in/")),
    (MEMBER, _under("workspaces/*/", "GET connectors/ connectors/*/")),
    (MEMBER, "PUT,DELETE workspaces/*/connectors/*/credential/"),
    (MANAGER, _under("workspaces/*/", "POST connectors/\nPATCH,DELETE connectors/*/")),
    (READERS_LIST, "GET conversations/ sidebar/ board/ artifacts/ projects/ archived/"),
    (MEMBER, "GET,POST workspaces/*/webhooks/"),
    (
        PERSONAL,
        _under(
            "workspaces/*/webhooks/",
            """
            GET,PATCH,DELETE */
            GET */deliveries/ */deliveries/*/
            POST */secret/ */test/ */deliveries/*/redeliver/
            """,
        ),
    ),
    (MEMBER, "POST automations/"),
    (OWN_ACCOUNT, "POST automations/preview/"),
    (PERSONAL_LIST, "GET automations/"),
    (PERSONAL, "GET,PATCH,DELETE automations/*/\nGET automations/*/firings/"),
    (PERSONAL, "POST automations/*/run/ automations/*/secret/"),
    (ANYONE, "POST automations/*/webhook/"),  # Its signature decides.
    (MEMBER, "POST memories/"),
    (READERS_LIST, "GET memories/"),
    (READER, "GET,PATCH,DELETE memories/*/\nGET conversations/*/private-use/"),
    (PERSONAL_LIST, "GET bookmarks/ marks/ imports/"),
    (PERSONAL, "GET imports/*/\nPUT imports/*/parts/*/\nPOST imports/*/stop/"),
    (
        READER,
        "GET files/*/ files/*/download/ files/*/picture/ runs/*/ conversations/*/ projects/*/",
    ),
    (READER, "POST runs/*/stop/ runs/*/retry/ cards/*/answer/\nPATCH conversations/*/"),
    (READER, _under("conversations/*/", SANDBOX_FILES)),
    (READER, _under("projects/*/", SANDBOX_FILES)),
    (READER, _under("conversations/*/", "GET,POST desktop/\nPUT,DELETE desktop/control/")),
    (
        READER,
        _under("projects/*/", "GET tidying/\nPOST archive/ sandbox/restart/\nPUT,DELETE pin/"),
    ),
    (
        READER,
        _under(
            "conversations/*/",
            """
            GET entries/ export/ tidying/ shares/ queue/*/ turns/*/diff/ calls/*/output/
            GET artifacts/*/ artifacts/*/preview/ artifacts/*/download/
            GET subagents/ subagents/*/ subagents/*/entries/
            POST subagents/*/stop/
            GET tasks/ tasks/*/ tasks/*/output/ tasks/*/log/
            POST messages/ rerun/ fork/ stop-all/ tasks/*/stop/ turns/*/undo/ sandbox/restart/
            GET checkout/
            POST sync/
            GET ports/
            POST previews/
            PUT,DELETE pin/ unread/ turns/*/bookmark/
            """,
        ),
    ),
    (
        CREATOR,
        _under(
            "conversations/*/",
            """
            POST shares/ purge/ queue/*/move/ queue/*/send/ queue/*/steer/ queue/*/aside/
            PATCH queue/*/
            """,
        ),
    ),
    (CREATOR_OR_MANAGER, "DELETE conversations/*/ conversations/*/queue/*/ projects/*/"),
    (replace(CREATOR_OR_MANAGER, allowed=ACCOUNTS.allowed), "DELETE shares/*/"),
    (CREATOR_OR_MANAGER, "POST conversations/*/archive/ conversations/*/restore/"),
    (CREATOR_OR_MANAGER, "PATCH projects/*/\nPOST projects/*/prepare/"),
    (CREATOR_OR_MANAGER, "PUT,DELETE projects/*/repository/"),
    (READER, "GET projects/*/repository/"),
    (READER, _under("conversations/*/pull-request/", "POST ready/ resume/")),
    (MEMBER, "POST github/projects/"),
    (ANYONE, "POST github/webhook/"),
    (SITE_ADMIN, "POST folders/\nDELETE folders/*/"),
    (
        SITE_ADMIN,
        _under(
            "site/",
            """
            GET presets/ audit/ providers/*/offers/
            GET,POST providers/ models/ private-hosts/
            GET,PATCH,DELETE providers/*/ models/*/
            GET,POST,DELETE local-model/
            POST providers/*/test/ local-model/stop/
            DELETE private-hosts/*/
            GET,PATCH policy/
            GET services/
            PUT,DELETE services/search/ services/images/
            POST services/search/test/ services/images/test/
            """,
        ),
    ),
]
RULES = {
    (method, route): rule
    for rule, lines in TABLE
    for methods, *routes in map(str.split, lines.splitlines())
    for method in methods.split(",")
    for route in routes
}

# What is not under /api/v1/, by how its pattern begins.
PAGES = {
    "admin/": SITE_ADMIN,
    "^(?:[wcp]/": OWN_ACCOUNT,  # The web app's shell, which holds no data.
    "^artifacts/": "its signature, while the person whom it was made for is a reader",
    "s/": ANYONE,  # The shell of a share link.
    "invitation/": ANYONE,
    "welcome/": ANYONE,
    "accounts/": ANYONE,
    "^accounts/": ANYONE,
    "connectors/": MEMBER,  # An OAuth sign-in comes back here, and counts for its own person only.
    "healthz": ANYONE,
    "^api/": ANYONE,
    "^(?:v1/": ANYONE,
}
LIVE = {"conversations/*/events/": READER, "runs/*/": READER, "socket/": READER}
LIVE |= {"conversations/*/desktop/screen/": READER}
LIVE |= {"api/openai/*": SIGNED_IN}  # It takes no id. Its own tests try it without a token.
