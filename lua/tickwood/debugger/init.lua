-- The debugger in the browser: `Serve` once, and `Poll` in each frame.
local require = require("tickwood.base.loader").require

local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local optional = require("tickwood.base.optional")
blame.exempt()

local debugger = {}

local LAST_PORT = 65535
local SHORTEST_TOKEN, LONGEST_TOKEN = 8, 64
local OPTIONS = { port = "integer", token = "text", monitor = "boolean", edit = "table" }

---@class tickwood.DebuggerOptions
---@field port? integer A free one by default.
---@field token? string With a fixed port, it lets an open page find the game after a restart.
---@field monitor? boolean false leaves a world that the game does not monitor unmonitored.
---@field edit? table<string, table>|tickwood.EditedFile[] The files to edit, with their leaves.

---@class tickwood.Debugger
---@field url string The page's address. It holds a secret, the token.
---@field editor_url? string The editor's address, if `edit` was given.
---@field package session? tickwood.debugger.Session
---@field package monitored? tickwood.World The world whose monitor this server started.
---@field package polling? boolean
---@field package closing? boolean
local Server = {}
Server.__index = Server

local function expect_server(server, method)
  if getmetatable(server) ~= Server then
    blame.raise("%s needs a server; call it as server:%s()", method, method)
  end
end

---Serves the pages, and returns at once. A program with no frames of its own to wait for can give
---the `seconds` for which it may sleep until a page wants something. Does nothing after `Close`.
---@param seconds? number
function Server:Poll(seconds)
  expect_server(self, "Poll")
  if seconds ~= nil then
    arguments.check("Poll", "the time to wait", "duration", seconds)
  end
  -- An edit on the page runs the blackboard's watchers, which may call Poll or Close.
  if not self.session or self.polling then
    return
  end
  self.polling = true
  local ok, problem = pcall(self.session.poll, self.session, seconds)
  self.polling = false
  if self.closing then
    self:Close()
  end
  if not ok then
    error(problem, 0)
  end
end

---Shows a message on the pages until the next call, such as why an edited tree did not load.
---@param message string? nil takes it away.
function Server:Report(message)
  expect_server(self, "Report")
  if message ~= nil and type(message) ~= "string" then
    blame.raise("Report: the message must be a string or nil, got %s", arguments.show(message))
  end
  if self.session then
    self.session.notices:set_report(message)
  end
end

---Frees the port, stops tracing and monitoring, and resumes a game that the debugger has paused.
function Server:Close()
  expect_server(self, "Close")
  self.closing = true
  local session = self.session
  if session and not self.polling then
    self.session = nil
    session:close()
    if self.monitored then
      -- The game may have destroyed its world.
      pcall(core.monitor, self.monitored, false)
    end
  end
end

Server.__close = Server.Close

---Starts a server for a world or an agent, on this machine's loopback address only.
---@param subject tickwood.World|tickwood.Agent
---@param options? tickwood.DebuggerOptions
---@return tickwood.Debugger
function debugger.Serve(subject, options)
  local kind = core.type(subject)
  if kind ~= "world" and kind ~= "agent" then
    local form = "Serve takes a world or an agent, such as bt.World() or node:Spawn(), got %s"
    blame.raise(form, arguments.show(subject))
  end
  options = arguments.options("Serve", options, OPTIONS)
  local port = options.port or 0
  if port > LAST_PORT then
    blame.raise("Serve: port must be at most %d, got %d", LAST_PORT, port)
  end
  local token = options.token
  if
    token and (#token < SHORTEST_TOKEN or #token > LONGEST_TOKEN or token:find("[^A-Za-z0-9_-]"))
  then
    local form = "Serve: token must be %d to %d letters, digits, - and _, got %s"
    blame.raise(form, SHORTEST_TOKEN, LONGEST_TOKEN, arguments.show(token))
  end
  local http = optional.require("tickwood.http")
  optional.require("tickwood.json")
  local documents = options.edit and require("tickwood.editor").open(options.edit)

  local listener, cause, taken
  if documents and not options.port then
    listener = http.listen(require("tickwood.editor").usual_port(documents), token)
  end
  if not listener then
    listener, cause, taken = http.listen(port, token)
  end
  if not listener then
    local problem = taken and "is in use, perhaps by another run of the game"
      or ("cannot be opened (%s)"):format(cause)
    blame.raise("Serve: port %d %s; give another, or none for a free one", port, problem)
  end
  local session = require("tickwood.debugger.session").new(listener, subject)
  local server = { url = listener:url(), session = session }
  if kind == "world" and options.monitor ~= false and not core.monitoring(subject) then
    server.monitored = subject:Monitor()
  end
  if documents then
    session.editor = require("tickwood.editor").new(documents, subject, session.roster)
    server.editor_url = server.url .. "edit"
  end
  return setmetatable(server, Server)
end

---For `tickwood replay`: has the pages open a recording in place of the game.
---@param server tickwood.Debugger
---@param recording {name: string, text: string}
function debugger.offer(server, recording)
  server.session.recording = recording
end

return debugger
