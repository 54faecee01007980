-- Serve's arguments, and who gets an answer from the server.
local Client = require("debugger.client")
local bt = require("tickwood")
local debugger = require("tickwood.debugger")
local http = require("tickwood.http")
local socket = require("socket")
local spec = require("support.spec")

local function with_client(name, body)
  spec.test(name, function()
    Client.serving(bt.World(), body)
  end)
end

with_client(
  "the page is served from the module, under a policy of no other source",
  function(client)
    local status, body, head = client:fetch({ file = "" })
    spec.equal(status, 200)
    spec.contains(body, "<!doctype html>", 'src="page.js"')
    spec.contains(head, "text/html", "Content-Security-Policy: default-src 'self'")
    spec.contains(select(2, client:fetch({ file = "page.js" })), "Includes d3-hierarchy")
    spec.equal((client:fetch({ file = "../../meson.build" })), 404)
    spec.contains(select(3, client:fetch({ path = client.path:sub(1, -2) })), client.path)
  end
)

with_client("each server has its own token, and answers nothing without it", function(client)
  local other = debugger.Serve(bt.World())
  local foreign = Client.new(other).path
  other:Close()
  assert(foreign ~= client.path and foreign:find("^/" .. ("%x"):rep(32) .. "/$"))
  for _, path in ipairs({ "/", "/events", foreign, foreign .. "events", client.path:sub(1, -3) }) do
    local status, body = client:fetch({ path = path })
    spec.equal(status, 403, path)
    spec.contains(body, "server.url")
  end
  spec.equal((client:fetch({ path = foreign .. "command", body = "{}" })), 403)
end)

with_client("only a loopback Host and the page's own Origin are admitted", function(client)
  local own = "127.0.0.1:" .. client.port
  for _, case in ipairs({
    { 200, Host = "localhost:9000", Origin = "http://localhost:9000" },
    { 200, Origin = "http://" .. own },
    { 403, Host = false },
    { 403, Host = "game.example" },
    { 403, Host = "localhost.example:" .. client.port },
    { 403, Host = own .. ".example" },
    { 403, Origin = "null" },
    { 403, Origin = "http://game.example" },
    { 403, Origin = "http://127.0.0.1:1" },
  }) do
    local headers = { Host = case.Host, Origin = case.Origin }
    spec.equal((client:fetch({ file = "", headers = headers })), case[1], spec.show(case))
  end
end)

with_client("the socket is bound to 127.0.0.1 alone", function(client)
  -- This would clash with a socket on all addresses.
  assert(socket.bind("127.0.0.2", client.port)):close()
end)

with_client("oversized and malformed requests are refused, and the server goes on", function(client)
  local huge = { ["Content-Length"] = 5 * 1024 * 1024 }
  spec.equal((client:fetch({ file = "command", method = "POST", headers = huge })), 413)
  spec.equal((client:fetch({ file = "", headers = { Cookie = ("x"):rep(40000) } })), 400)
  spec.equal((client:fetch("\0\255 nonsense\r\n\r\n")), 400)
  spec.equal((client:fetch({ file = "command" })), 405)
  spec.equal((client:fetch({ file = "", method = "DELETE" })), 501)
  for _, body in ipairs({ "", "os.exit()", "7", "null", "[]", ("["):rep(100000), '{"type":{}}' }) do
    spec.equal((client:fetch({ file = "command", body = body })), 400, body:sub(1, 20))
  end
  spec.contains(client:try("search", { query = 7 }).error, "`query` must be a string")
  spec.contains(client:try("search", { query = ("x"):rep(70000) }).error, "longer than")
  spec.contains(client:try("pause", { page = 99 }).error, "no longer connected")
  spec.contains(client:try("watch", { agent = 99 }).error, "gone")
  spec.contains(client:try("set", {}).error, "no agent is being watched")
  client:command("pause")
end)

with_client("a request that is never finished holds up no other", function(client)
  local idle = client:connect()
  idle:send("GET " .. client.path .. " HTTP/1.1\r\nHo")
  spec.equal((client:fetch({ file = "" })), 200)
  idle:close()
end)

with_client("a fifth page is refused until another closes", function(client, server)
  local others = { Client.new(server):open(), Client.new(server):open(), Client.new(server):open() }
  local status, body = client:fetch({ file = "events" })
  spec.equal(status, 503)
  spec.contains(body, "Too many pages")
  others[1].stream:close()
  client:poll_until(function()
    return others[1]:try("search", { query = "" }).error
  end, "the page to be forgotten")
  spec.equal(Client.new(server):open().page, 5)
end)

with_client("browsers may leave before their answers", function(client)
  for _ = 1, 50 do
    local connection = client:connect()
    local request = client:request_text({ file = "page.js" }):gsub("HTTP/1.0", "HTTP/1.1")
    connection:send(request:rep(3))
    connection:close()
    connection = client:connect()
    connection:send(client:request_text({ file = "command", body = "{}" }))
    connection:close()
    client.server:Poll()
  end
  spec.equal((client:fetch({ file = "" })), 200)
end)

spec.test("a stream whose backlog passes the limit is closed", function()
  local listener = assert(http.listen(0))
  local client = Client.new({ url = listener:url() })
  local connection = client:connect()
  connection:send(client:request_text({ file = "events" }))
  local kind, stream
  repeat
    listener:poll(1)
    kind, stream = listener:next()
  until kind
  local line, sent = ("x"):rep(1024 * 1024), 0
  while sent < 100 and listener:send(stream, line) do
    sent = sent + 1
  end
  spec.equal({ sent, listener:next() }, { 63, "closed", stream })
  listener:close()
  connection:close()
end)

with_client("a port in use is named, and is free again after Close", function(client, server)
  spec.raises(function()
    debugger.Serve(bt.World(), { port = client.port })
  end, "server_test.lua", ("port %d is in use"):format(client.port), "give another")
  server:Close()
  server:Poll()
  local again = debugger.Serve(bt.World(), { port = client.port })
  spec.equal(Client.new(again).port, client.port)
  again:Close()
end)

with_client("wrong arguments are errors at the caller's line", function(_, server)
  local world = bt.World()
  for _, case in ipairs({
    { "takes a world or an agent", debugger.Serve, bt.Idle() },
    { "unknown option", debugger.Serve, world, { host = "localhost" } },
    { "whole number", debugger.Serve, world, { port = "80" } },
    { "at most 65535", debugger.Serve, world, { port = 70000 } },
    { "must be a table", debugger.Serve, world, 8080 },
    { "server:Poll()", server.Poll },
    { "seconds", server.Poll, server, -1 },
  }) do
    spec.raises(function()
      case[2](case[3], case[4])
    end, "server_test.lua", case[1])
  end
end)
