-- Plays the browser's part against a server in this process, which it polls while it waits.
local debugger = require("tickwood.debugger")
local json = require("tickwood.json")
local socket = require("socket")

local Client = {}
Client.__index = Client

local PATIENCE_SECONDS = 30

function Client.new(server)
  local port, path = server.url:match("^http://127%.0%.0%.1:(%d+)(/.*)$")
  return setmetatable({ server = server, port = tonumber(port), path = path }, Client)
end

function Client:connect()
  local connection = assert(socket.connect("127.0.0.1", self.port))
  connection:settimeout(0)
  return connection
end

function Client:poll_until(done, what)
  local deadline = socket.gettime() + PATIENCE_SECONDS
  repeat
    self.server:Poll(0.001)
    local result = done()
    if result then
      return result
    end
  until socket.gettime() > deadline
  error("waited in vain for " .. what, 3)
end

-- HTTP/1.0, so that an answer is not chunked and ends with the connection.
function Client:request_text(request)
  local headers = { Host = "127.0.0.1:" .. self.port }
  headers["Content-Length"] = request.body and #request.body
  for name, value in pairs(request.headers or {}) do
    headers[name] = value or nil
  end
  local method = request.method or request.body and "POST" or "GET"
  local lines = { ("%s %s HTTP/1.0"):format(method, request.path or self.path .. request.file) }
  for name, value in pairs(headers) do
    lines[#lines + 1] = name .. ": " .. value
  end
  return table.concat(lines, "\r\n") .. "\r\n\r\n" .. (request.body or "")
end

-- Returns the status, the body and the head.
function Client:fetch(request)
  local text = type(request) == "string" and request or self:request_text(request)
  local connection, sent, answer = self:connect(), 0, ""
  self:poll_until(function()
    local last, _, partly = connection:send(text, sent + 1)
    sent = last or partly
    local whole, problem, part = connection:receive("*a")
    answer = answer .. (whole or part)
    return problem ~= "timeout"
  end, "an answer")
  connection:close()
  local head, body = answer:match("^(.-)\r\n\r\n(.*)$")
  return tonumber(answer:match("^HTTP/%S+ (%d+)")), body, head
end

-- Takes what has come on the stream, as text.
function Client:drain()
  local whole, problem, part = self.stream:receive("*a")
  self.ended = problem ~= "timeout"
  return whole or part
end

function Client:read()
  local text = self.unread .. self:drain()
  local after = 1
  while true do
    local _, start = text:find("data: ", after, true)
    local stop = start and text:find("\n\n", start, true)
    if not stop then
      break
    end
    self.inbox[#self.inbox + 1] = assert(json.decode(text:sub(start + 1, stop - 1)))
    after = stop + 2
  end
  self.unread = text:sub(after)
end

-- Returns the next message of that type for which `fits` holds, and drops those of it before.
function Client:expect(kind, fits)
  return self:poll_until(function()
    self:read()
    local rest, found = {}, nil
    for _, message in ipairs(self.inbox) do
      if found or message.type ~= kind then
        rest[#rest + 1] = message
      elseif not fits or fits(message) then
        found = message
      end
    end
    self.inbox = rest
    return found
  end, "a message of the type " .. kind)
end

function Client:open()
  self.stream, self.unread, self.inbox = self:connect(), "", {}
  self.stream:send(self:request_text({ file = "events" }))
  self.page = self:expect("hello").page
  return self
end

-- Returns the answer, which has `error` if the command was refused.
function Client:try(kind, fields)
  local command = { type = kind, page = self.page }
  for name, value in pairs(fields or {}) do
    command[name] = value
  end
  local status, body = self:fetch({ file = "command", body = json.encode(command) })
  local answer = assert(json.decode(body))
  assert(status == (answer.error and 400 or 200), body)
  return answer
end

function Client:command(kind, fields)
  local answer = self:try(kind, fields)
  return answer.error and error(answer.error, 2) or answer
end

-- Watches the agent at that place in the list, and returns the first frame.
function Client:watch(place)
  self.agents = self.agents or self:expect("agents").agents
  self:command("watch", { agent = self.agents[place or 1].id })
  local frame = self:expect("frame", function(frame)
    return frame.outline
  end)
  self.tree = frame.tree
  return frame
end

-- Sets a breakpoint in the tree that is watched, and returns it as the page is told of it.
function Client:break_on(node, on, options)
  options = options or {}
  options.tree, options.node, options.on = self.tree, node, on
  self:command("breakpoint", options)
  local list = self:expect("breakpoints", function(message)
    local last = message.breakpoints[#message.breakpoints]
    return last and last.node == node and last.on == on
  end).breakpoints
  return list[#list]
end

-- Returns the next message of that type which has the field.
function Client:expect_with(kind, field)
  return self:expect(kind, function(message)
    return message[field]
  end)
end

-- Returns the frame of the next tick, or of the one with that number.
function Client:expect_tick(number)
  return self:expect("frame", function(frame)
    local first = frame.records[1]
    return first and first.type == "tick" and (number or first.value) == first.value
  end)
end

function Client:expect_notice()
  local notices = self:expect("notices", function(message)
    return message.notices[1]
  end).notices
  return notices[#notices]
end

-- Serves `subject` for as long as `body` runs, which gets a client whose stream is open.
function Client.serving(subject, body, options)
  local server = debugger.Serve(subject, options)
  local client = Client.new(server):open()
  body(client, server)
  server:Close()
  client.stream:close()
end

return Client
