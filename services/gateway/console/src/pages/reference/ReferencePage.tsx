import type { DescService } from "@bufbuild/protobuf";
import type { JSX } from "preact";
import { useQuery } from "../../api/hooks";
import { DataTable, Details } from "../../components/DataTable";
import { SelectField } from "../../components/Fields";
import { Loaded } from "../../components/Notice";
import { Panel } from "../../components/Panel";
import { go, linkTo, useRoute } from "../../shell/route";
import { loadProtocol, type Method, type Protocol, roleOf, type Type, typesOf, typeText } from "./protocol";

type Comments = Protocol["comments"];

/** The second part of a package's name, unless several processes have the service. */
function processOf({ typeName }: DescService): string {
  const process = typeName.split(".")[1] ?? "";
  return process === "common" ? "PROCESS" : process;
}

export function ReferencePage(): JSX.Element {
  const { parameters } = useRoute();
  const query = useQuery([], loadProtocol, { constant: true });
  const services = query.data?.services ?? [];
  const service = services.find(({ name }) => name === (parameters.service ?? "UnitService")) ?? services[0];
  const method = service?.methods.find(({ name }) => name === parameters.method) ?? service?.methods[0];
  return (
    <>
      <div class="page-head">
        <h1>API reference</h1>
        <span class="muted">
          Also as <a href="/openapi.json">OpenAPI</a> and as a <a href="/tundish.binpb">descriptor set</a>
        </span>
        <SelectField
          label="Service"
          value={service?.name ?? ""}
          options={services.map(({ name, typeName }) => [name, typeName])}
          onChange={(name) => go("api", { service: name })}
        />
      </div>
      <div class="stack">
        <Loaded query={query}>
          {({ comments }) =>
            service && (
              <>
                <Panel title={service.name} note={comments.get(service.typeName)}>
                  <DataTable
                    label="Methods"
                    rows={service.methods}
                    marked={(one) => one === method}
                    columns={[
                      {
                        header: "Method",
                        cell: ({ name }) => (
                          <a href={linkTo("api", { service: service.name, method: name })}>{name}</a>
                        ),
                      },
                      { header: "Least role", cell: roleOf },
                      { header: "Does", cell: ({ name }) => comments.get(`${service.typeName}.${name}`) },
                    ]}
                  />
                </Panel>
                {method && <MethodPanel method={method} comments={comments} />}
              </>
            )
          }
        </Loaded>
      </div>
    </>
  );
}

function MethodPanel({ method, comments }: { method: Method; comments: Comments }): JSX.Element {
  const { name, parent, input, output, methodKind } = method;
  const stream = (kind: string): string => (methodKind === kind ? "stream " : "");
  return (
    <Panel title={name}>
      <Details
        items={[
          [
            "gRPC",
            <code>{`${parent.typeName}/${name}(${stream("client_streaming")}${input.name}) → ${stream("server_streaming")}${output.name}`}</code>,
          ],
          [
            "HTTP",
            processOf(parent) !== "rule_miner" ? (
              <code>{`POST /api/${processOf(parent)}/${parent.name}/${name}`}</code>
            ) : (
              ""
            ),
          ],
          ["File", <code>{`protos/${parent.file.name}.proto`}</code>],
        ]}
      />
      {typesOf(method).map((type) => (
        <TypeTable type={type} comments={comments} />
      ))}
    </Panel>
  );
}

function TypeTable({ type, comments }: { type: Type; comments: Comments }): JSX.Element {
  const rows =
    type.kind === "message"
      ? type.fields.map((field) => ({ name: field.name, what: typeText(field) }))
      : type.values.map(({ name, number }) => ({ name, what: String(number) }));
  return (
    <div class="declaration">
      <h3>{type.name}</h3>
      <p class="muted small">{comments.get(type.typeName) || (rows.length === 0 && "It has no fields.")}</p>
      {rows.length > 0 && (
        <DataTable
          label={type.name}
          rows={rows}
          columns={[
            { header: type.kind === "message" ? "Field" : "Value", cell: ({ name }) => <code>{name}</code> },
            { header: type.kind === "message" ? "Type" : "Number", cell: ({ what }) => <code>{what}</code> },
            { header: "Meaning", cell: ({ name }) => comments.get(`${type.typeName}.${name}`) },
          ]}
        />
      )}
    </div>
  );
}
