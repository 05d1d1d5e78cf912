"""An MES's day with Tundish: send a coil, predict its properties, route it, and report its lab result.

    tools/examples/python-client HOST PORT COIL_ID    with the gateway's port, and a token in TUNDISH_TOKEN

It uses the demo's models, and its coil is simulated.
"""

import json
import os
import sys

import grpc
from tundish.common.v1 import datasets_pb2, datasets_pb2_grpc, table_pb2
from tundish.graph.v1 import units_pb2, units_pb2_grpc
from tundish.property.v1 import property_pb2, property_pb2_grpc
from tundish.route.v1 import route_pb2, route_pb2_grpc

# gRPC waits for a service that is restarting, and repeats a call that was cut off. That is safe, because every
# write below has a request_id.
SERVICE_CONFIG = {
    "methodConfig": [
        {
            "name": [{}],
            "timeout": "60s",
            "waitForReady": True,
            "retryPolicy": {
                "maxAttempts": 5,
                "initialBackoff": "0.2s",
                "maxBackoff": "5s",
                "backoffMultiplier": 2,
                "retryableStatusCodes": ["UNAVAILABLE", "ABORTED", "RESOURCE_EXHAUSTED"],
            },
        }
    ]
}


def connect(host: str, port: int) -> grpc.Channel:
    # Off loopback, use grpc.secure_channel.
    return grpc.insecure_channel(f"{host}:{port}", [("grpc.service_config", json.dumps(SERVICE_CONFIG))])


def main(host: str, port: int, coil_id: str) -> None:
    token = [("authorization", f"Bearer {os.environ['TUNDISH_TOKEN']}")]
    units = units_pb2_grpc.UnitServiceStub(connect(host, port + 1))
    property_channel = connect(host, port + 3)
    routes = route_pb2_grpc.RouteServiceStub(connect(host, port + 5))

    # The coil is slit from one of the demo's, so it inherits that one's readings and its heat's chemistry.
    coil = units_pb2.Unit(
        id=coil_id, kind="coil", parents=["SIM-C00003-1"], readings={"width_mm": 1100}, simulated=True
    )
    report = units_pb2.RecordUnitsRequest(units=[coil], request_id=f"slit {coil_id}")
    print("new units:", units.RecordUnits(report, metadata=token).changes.created)

    # With its id, the answers are logged, to be joined with the lab result.
    values = units.GetUnit(units_pb2.GetUnitRequest(id=coil_id), metadata=token).values
    values.id = coil_id
    question = property_pb2.PredictPropertiesRequest(model="strip", coils=[values])
    answer = property_pb2_grpc.PropertyServiceStub(property_channel).PredictProperties(question, metadata=token)
    prediction = answer.predictions[0]
    if prediction.error:
        sys.exit(prediction.error)
    for one in prediction.properties:
        print(f"{one.target}: {one.value:.0f} ({one.lower:.0f} to {one.upper:.0f})")
    if prediction.HasField("conformance"):
        print("verdict:", property_pb2.Verdict.Name(prediction.conformance.verdict))

    fork = route_pb2.RecommendRoutesRequest(model="finishing", units=[values], at="Hot mill")
    advice = routes.RecommendRoutes(fork, metadata=token).recommendations[0]
    if advice.error:
        sys.exit(advice.error)
    print("route:", " > ".join(advice.route))

    columns = [table_pb2.Column(name="id", texts=[coil_id]), table_pb2.Column(name="yield_mpa", numbers=[402])]
    result = datasets_pb2.RecordOutcomesRequest(
        model="strip", table=table_pb2.Table(columns=columns, total_rows=1), request_id=f"lab {coil_id}"
    )
    stored = datasets_pb2_grpc.DatasetServiceStub(property_channel).RecordOutcomes(iter([result]), metadata=token)
    print("lab results:", stored.recorded)


if __name__ == "__main__":
    if len(sys.argv) != 4 or "TUNDISH_TOKEN" not in os.environ:
        sys.exit(__doc__)
    try:
        main(sys.argv[1], int(sys.argv[2]), sys.argv[3])
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")
