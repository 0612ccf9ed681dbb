import type { User, Vhost } from "../../broker";
import type { JsonTable } from "../../events/values";
import { permissionViews, topicPermissionViews, userView, vhostView } from "../views";
import type { Call, Routes } from "./call";
import { badRequest, emptyResponse, found, stored } from "./responses";
import { messageCounters, messageStats, queueTotals } from "./statistics";

const needs = "administrator";
const FULL_ACCESS = { configure: ".*", write: ".*", read: ".*" };

function vhostRow({ broker }: Call, vhost: Vhost): JsonTable {
  return {
    ...vhostView(vhost),
    ...(vhost.queues.size > 0 && queueTotals(broker, vhost, [...vhost.queues.values()])),
    ...messageStats(broker, vhost.stats, messageCounters(vhost.stats)),
  };
}

function userOf(call: Call): User {
  return found(call.broker.users.get(call.parameter("user")));
}

/** The user and the vhost that a PUT grants something to. */
function grantee(call: Call): [user: string, vhost: string] {
  const [user, vhost] = [call.parameter("user"), call.parameter("vhost")];
  if (!call.broker.users.get(user) || !call.broker.vhosts.has(vhost)) throw badRequest("vhost_or_user_not_found");
  return [user, vhost];
}

function granted(call: Call, views: typeof permissionViews): JsonTable[] {
  return views(call.broker).filter(
    ({ user, vhost }) => user === call.parameter("user") && vhost === call.parameter("vhost"),
  );
}

function permissionLists(noun: string, views: typeof permissionViews): Routes {
  const matching = (call: Call, field: string, name: string): JsonTable[] =>
    views(call.broker).filter((row) => row[field] === name);
  return {
    [noun]: { needs, GET: (call) => call.many(views(call.broker)) },
    [`vhosts/:vhost/${noun}`]: { needs, GET: (call) => call.many(matching(call, "vhost", call.vhost().name)) },
    [`users/:user/${noun}`]: { needs, GET: (call) => call.many(matching(call, "user", userOf(call).name)) },
  };
}

export const ACCESS_ROUTES: Routes = {
  whoami: {
    GET: (call) => call.one({ name: call.user?.name ?? "", tags: call.user?.tags ?? [needs], is_internal_user: true }),
  },

  vhosts: {
    GET: (call) =>
      call.many(
        call.vhosts("monitoring").map((vhost) => vhostRow(call, vhost)),
        "name",
      ),
  },
  "vhosts/:vhost": {
    needs,
    GET: (call) => call.one(vhostRow(call, call.vhost())),
    PUT(call) {
      const [{ broker, user }, name, body] = [call, call.parameter("vhost"), call.body()];
      const existed = broker.vhosts.has(name);
      broker.addVhost(name, {
        description: body.optionalText("description"),
        tags: body.has("tags") ? body.tags("tags") : undefined,
        defaultQueueType: body.optionalText("default_queue_type"),
      });
      if (!existed && user) broker.users.setPermissions(user.name, name, FULL_ACCESS);
      return stored(existed);
    },
    DELETE(call) {
      call.broker.deleteVhost(call.vhost().name);
      return emptyResponse();
    },
  },

  users: { needs, GET: (call) => call.many(call.broker.users.list().map(userView), "name") },
  "users/without-permissions": {
    needs,
    GET: (call) =>
      call.many(
        call.broker.users
          .list()
          .filter((user) => user.permissions.size === 0)
          .map(userView),
        "name",
      ),
  },
  "users/:user": {
    needs,
    GET: (call) => call.one(userView(userOf(call))),
    PUT(call) {
      const [{ users }, name, body] = [call.broker, call.parameter("user"), call.body()];
      if (!body.has("tags")) throw badRequest("tags_not_present");
      if (body.has("password") && body.has("password_hash"))
        throw badRequest("both_password_and_password_hash_are_provided");
      const existed = users.get(name) !== undefined;
      // With neither field, RabbitMQ clears the password.
      const secret = body.has("password")
        ? { password: body.text("password") }
        : { passwordHash: body.text("password_hash"), hashingAlgorithm: body.optionalText("hashing_algorithm") };
      users.put(name, { ...secret, tags: body.tags("tags") });
      return stored(existed);
    },
    DELETE(call) {
      call.broker.deleteUser(userOf(call).name);
      return emptyResponse();
    },
  },

  ...permissionLists("permissions", permissionViews),
  "permissions/:vhost/:user": {
    needs,
    GET: (call) => call.one(found(granted(call, permissionViews)[0])),
    PUT(call) {
      const [user, vhost] = grantee(call);
      const body = call.body("configure", "write", "read");
      const existed = granted(call, permissionViews).length > 0;
      const patterns = { configure: body.text("configure"), write: body.text("write"), read: body.text("read") };
      call.broker.users.setPermissions(user, vhost, patterns);
      return stored(existed);
    },
    DELETE(call) {
      found(granted(call, permissionViews)[0]);
      call.broker.users.clearPermissions(...grantee(call));
      return emptyResponse();
    },
  },

  ...permissionLists("topic-permissions", topicPermissionViews),
  "topic-permissions/:vhost/:user": {
    needs,
    GET(call) {
      const rows = granted(call, topicPermissionViews);
      found(rows[0]);
      return call.many(rows);
    },
    PUT(call) {
      const [user, vhost] = grantee(call);
      const body = call.body("exchange", "write", "read");
      const existed = granted(call, topicPermissionViews).length > 0;
      const patterns = { write: body.text("write"), read: body.text("read") };
      call.broker.users.setTopicPermissions(user, vhost, body.text("exchange"), patterns);
      return stored(existed);
    },
    DELETE(call) {
      found(granted(call, topicPermissionViews)[0]);
      call.broker.users.clearTopicPermissions(...grantee(call));
      return emptyResponse();
    },
  },
};
