-- What a page may ask for. A command is data: its fields are checked, and none is run as code.
local Condition = require("tickwood.debugger.condition")
local Search = require("tickwood.debugger.search")
local crowd = require("tickwood.debugger.crowd")
local explain = require("tickwood.inspect.explain")
local history = require("tickwood.inspect.history")
local json = require("tickwood.json")
local literal = require("tickwood.debugger.literal")
local places = require("tickwood.debugger.places")
local printable = require("tickwood.base.printable")
local values = require("tickwood.debugger.values")
local wire = require("tickwood.debugger.wire")

local commands = {}

local OK, BAD_REQUEST = 200, 400
local MAX_TEXT = 64 * 1024
local OCCASIONS = { start = true, success = true, failure = true, error = true, halt = true }

---@return any
local function field(command, name, kind)
  local value = command[name]
  if kind == "whole number" and type(value) == "number" and value >= 0 and value % 1 == 0 then
    return math.floor(value)
  elseif type(value) ~= kind then
    error(("the command's `%s` must be a %s"):format(name, kind), 0)
  elseif kind == "string" and #value > MAX_TEXT then
    error(("the command's `%s` is longer than %d bytes"):format(name, MAX_TEXT), 0)
  end
  return value
end

---@return any
local function optional(command, name, kind)
  return command[name] ~= nil and field(command, name, kind) or nil
end

local function message_of(raised)
  return type(raised) == "string" and raised or printable.value(raised)
end

-- The game may have reloaded or destroyed the agent since the last poll.
local function watch_of(page, session)
  local watch = page.watch
  if not watch or not crowd.is_alive(watch.agent) then
    error("no agent is being watched; pick one from the list", 0)
  end
  session.tracker:follow_program(watch.agent)
  return watch
end

local function key_of(command, watch)
  local level, key = field(command, "level", "whole number"), field(command, "key", "string")
  return watch.boards:locate(level, optional(command, "scope", "whole number"), key)
end

local function occasion_of(command)
  local on = field(command, "on", "string")
  return OCCASIONS[on] and on
    or error("a breakpoint is on one of start, success, failure, error, halt", 0)
end

local function condition_of(command)
  local source = optional(command, "condition", "string")
  return source and Condition.new(source)
end

local function list_of(command, name, read)
  local list, items = field(command, name, "table"), json.array()
  for index = 1, #list do
    items[index] = read(field(list, index, "table"))
  end
  return items
end

local function turn_of(turn)
  return {
    title = field(turn, "title", "string"),
    settings = field(turn, "settings", "string"),
    place = field(turn, "place", "whole number"),
    count = field(turn, "count", "whole number"),
  }
end

local function step_of(step)
  local job, called = field(step, "job", "string"), field(step, "called", "string")
  return places.step(job, called, list_of(step, "route", turn_of))
end

-- A breakpoint that has yet to find its node, from a row of an earlier run's list.
local function waiting_breakpoint(row)
  local place = field(row, "place", "table")
  return {
    on = occasion_of(row),
    path = field(row, "path", "string"),
    nodes = {},
    route = list_of(place, "route", turn_of),
    steps = list_of(place, "steps", step_of),
    tree = field(place, "tree", "string"),
    awaits = { name = optional(row, "name", "string") },
    condition = condition_of(row),
  }
end

-- Explain climbs from a node to the root, which it would never reach in a damaged tree.
local function checked_outline(nodes)
  for number, node in pairs(nodes) do
    local parent = type(number) == "number" and type(node) == "table" and node.parent
    if type(parent) ~= "number" or parent >= number then
      error(("node %s of the tree is damaged"):format(number), 0)
    end
  end
  return nodes
end

---@type table<string, fun(command: table, page: tickwood.debugger.Page, session: tickwood.debugger.Session): table|string|nil>
local HANDLERS = {}

function HANDLERS.search(command, page)
  local folds = optional(command, "folds", "table")
  for letter in pairs(folds or {}) do
    field(folds, letter, "string")
  end
  page:list(
    field(command, "query", "string"),
    optional(command, "from", "whole number") or 0,
    folds
  )
end

function HANDLERS.watch(command, page, session)
  session:show(page, session.roster:find(field(command, "agent", "whole number")))
end

-- Watches the agent of that name as soon as there is one.
function HANDLERS.seek(command, page, session)
  page.seeking = Search.new(session.roster, field(command, "name", "string"))
end

function HANDLERS.pause(_, _, session)
  session.control:pause()
end

function HANDLERS.resume(_, _, session)
  session.control:resume()
end

function HANDLERS.step(_, page, session)
  session.control:step(page.watch)
end

function HANDLERS.breakpoint(command, page, session)
  local watch, node = watch_of(page, session), field(command, "node", "whole number")
  if command.tree ~= watch.tree.id or not watch.tree.outline[node] then
    error("that node is not in the tree that the agent runs now", 0)
  end
  local all = optional(command, "all", "boolean")
  session.breakpoints:add(watch.agent, node, occasion_of(command), all, condition_of(command))
  if all then
    session.tracker:arm_all()
  end
  page:send_breakpoints()
end

-- Every page that was open brings the same list.
function HANDLERS.restore_breakpoints(command, page, session)
  local run, rows = field(command, "run", "string"), field(command, "breakpoints", "table")
  for index = 1, session.restored[run] and 0 or #rows do
    local row = field(rows, index, "table")
    local ok, made = pcall(waiting_breakpoint, row)
    if ok then
      session.breakpoints:enlist(made)
    else
      local form = "The breakpoint on %s was dropped: %s."
      session.notices:add("note", form:format(tostring(row.path), message_of(made)))
    end
  end
  session.restored[run] = true
  session.tracker:arm_all()
  session.breakpoints:prune(session.subject, session.notices)
  page:send_breakpoints()
end

function HANDLERS.remove_breakpoint(command, page, session)
  local id = field(command, "id", "whole number")
  session.breakpoints:remove(id)
  session.tracker:arm_all()
  page:send_breakpoints()
end

-- Unless it is sent `anyway`, an edit that may be a slip gets a warning and changes nothing.
function HANDLERS.set(command, page, session)
  local watch, value = watch_of(page, session), literal.parse(field(command, "text", "string"))
  local board, key = key_of(command, watch)
  local warning = not command.anyway and values.warning(board, key, value, command.adding == true)
  if warning then
    return { warning = warning }
  end
  local before = board:Get(key)
  watch.board_due = 0
  local ok, raised = pcall(board.Set, board, key, value)
  if not ok and rawequal(board:Get(key), before) then
    error(raised, 0)
  elseif not ok then
    local form = "%s was set, but %s"
    session.notices:add("error", form:format(key, message_of(raised)))
  end
  return nil
end

function HANDLERS.contents(command, page, session)
  local board, key = key_of(command, watch_of(page, session))
  local path, count = field(command, "path", "table"), field(command, "count", "whole number")
  return values.contents(board:Get(key), path, count)
end

function HANDLERS.restart_profile(_, page, session)
  session.tracker.traces:start_whole(watch_of(page, session).agent)
  page.told.profile, page.refresh_due = nil, 0
end

-- The page holds the timeline, so it sends the ticks; and the tree, unless that is the live one.
function HANDLERS.explain(command, page)
  local tree = page.watch and page.watch.tree
  local nodes = tree and command.tree == tree.id and tree.outline
    or checked_outline(field(command, "outline", "table"))
  local node, records = field(command, "node", "whole number"), field(command, "records", "table")
  local runs = optional(command, "runs", "table")
  local ok, text = pcall(function()
    return explain.explain(nodes, history.group(wire.records(records)), node, runs)
  end)
  return { text = ok and text or error("these records do not fit the tree: " .. text, 0) }
end

-- The page checks the file, as it does one that is dropped on it.
function HANDLERS.recording(_, _, session)
  return (session.recording or error("this debugger has no recording to show", 0)).text
end

local function dispatch(session, body)
  local command, problem = json.decode(body)
  if type(command) ~= "table" then
    error("a command is a JSON object" .. (problem and ": " .. problem or ""), 0)
  elseif command.edit then
    local editor = session.editor or error("the game did not give Serve the option `edit`", 0)
    return editor:run(command)
  end
  local handler = HANDLERS[command.type] or error("no such command", 0)
  local page = session.pages[command.page] or error("this page is no longer connected", 0)
  return handler(command, page, session) or {}
end

---@param session tickwood.debugger.Session
---@param body string
---@return integer status, string json
function commands.run(session, body)
  local ok, answer = pcall(dispatch, session, body)
  if ok then
    return OK, type(answer) == "string" and answer or json.encode(answer)
  end
  return BAD_REQUEST, json.encode({ error = wire.text(message_of(answer)) })
end

return commands
